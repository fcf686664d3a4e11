import Glibc
import SprocketCore

/// A new file that is written as memory. What is stored in it outlasts the process, even after SIGKILL.
package final class MappedFile: Opaque, @unchecked Sendable {
  package let address: UnsafeMutableRawPointer
  private let size: Int
  private let file: File

  /// The file takes no room until `reserve` gives it some.
  package init(creating path: String, size: Int) throws(Errno) {
    let raw = try systemCall { open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0o600) }.get()
    let file = File(owning: Descriptor(owning: raw))
    _ = try systemCall { ftruncate(file.raw, size) }.get()
    address = try pointerCall {
      let start: UnsafeMutableRawPointer? = mmap(nil, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.raw, 0)
      return start == MAP_FAILED ? nil : start
    }.get()
    (self.size, self.file) = (size, file)
  }

  deinit {
    munmap(address, size)
  }

  /// Call this before storing in a range. On a full file system, a store without it ends the process with SIGBUS.
  package func reserve(_ range: Range<Int>) throws(Errno) {
    _ = try systemCall { () -> Int32 in
      errno = posix_fallocate(file.raw, range.lowerBound, range.count)
      return errno == 0 ? 0 : -1
    }.get()
  }
}
