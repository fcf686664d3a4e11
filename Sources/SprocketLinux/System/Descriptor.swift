import CLinux
import Glibc

/// The one owner of an open descriptor, which it closes.
package struct Descriptor: ~Copyable, Sendable {
  package let raw: Int32

  package init(owning raw: Int32) {
    self.raw = raw
  }

  deinit {
    // Linux frees the descriptor even when close is interrupted, so this must not go through the retrying gate.
    close(raw)
  }

  @discardableResult func control(_ request: some BinaryInteger) -> Result<Int32, Errno> {
    systemCall { sprocket_ioctl(raw, UInt(request), nil) }
  }

  @discardableResult func control<Argument>(_ request: some BinaryInteger, _ argument: inout Argument)
    -> Result<Int32, Errno>
  {
    withUnsafeMutablePointer(to: &argument) { pointer in systemCall { sprocket_ioctl(raw, UInt(request), pointer) } }
  }
}
