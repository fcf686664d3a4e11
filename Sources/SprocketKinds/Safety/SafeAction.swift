import CCrashGuard
import Glibc

/// One write that makes a device safe. It is data, because a crash handler can run none of a driver's code.
///
/// The target is opened afresh for it, so it works whatever state the app has left its own descriptors in.
public struct SafeAction: Hashable, Sendable, Codable {
  private struct Socket: Hashable, Sendable, Codable {
    let domain: Int32
    let type: Int32
    let protocolNumber: Int32
    let address: [UInt8]
    let indexOffset: Int
  }

  private struct Delivery: Hashable, Sendable, Codable {
    let request: UInt
    let structure: [UInt8]
    let pointerOffset: Int
  }

  /// What is written.
  public let bytes: [UInt8]
  /// The path of the file, or the name of the network interface.
  public let target: String
  private var socket: Socket?
  private var delivery: Delivery?
  private var request: UInt = 0
  private var argument: UInt = 0
  private var isOptional: Bool = false

  /// Writes to a device or to a file of sysfs.
  /// - Parameters:
  ///   - bytes: What to write, in one call.
  ///   - path: The file.
  ///   - control: An `ioctl` to make first, with a number as its argument, such as the address of a chip.
  public static func write(_ bytes: [UInt8], to path: String, after control: (request: UInt, argument: UInt)? = nil)
    -> SafeAction
  {
    SafeAction(bytes: bytes, target: path, request: control?.request ?? 0, argument: control?.argument ?? 0)
  }

  /// Sends on a socket that is bound to a network interface.
  /// - Parameters:
  ///   - bytes: One message.
  ///   - interface: The interface's name. Its index is looked up each time, since that changes if it is made anew.
  ///   - socket: The arguments of `socket`.
  ///   - address: The bytes of the address to bind to.
  ///   - indexOffset: Where in them the interface's index goes.
  public static func send(
    _ bytes: [UInt8], on interface: String, socket: (domain: Int32, type: Int32, protocolNumber: Int32),
    address: [UInt8], indexOffset: Int
  ) -> SafeAction {
    let socket = Socket(
      domain: socket.domain, type: socket.type, protocolNumber: socket.protocolNumber, address: address,
      indexOffset: indexOffset)
    return SafeAction(bytes: bytes, target: interface, socket: socket)
  }

  /// The same action, for a device that takes its bytes by an `ioctl` instead of by `write`.
  /// - Parameters:
  ///   - request: The `ioctl`.
  ///   - structure: The bytes of its argument, at most 128 of them.
  ///   - pointerOffset: Where in them the pointer to the action's bytes goes.
  public func delivered(by request: UInt, in structure: [UInt8], pointerOffset: Int) -> SafeAction {
    var action = self
    action.delivery = Delivery(request: request, structure: structure, pointerOffset: pointerOffset)
    return action
  }

  /// The same action, except that a missing target counts as safe, and not as a failure.
  public var unlessAbsent: SafeAction {
    var action = self
    action.isOptional = true
    return action
  }

  /// The action for C. It points to what `keep` returns.
  func lowered(keep: ([UInt8]) -> UnsafePointer<UInt8>) -> sprocket_safe_action {
    sprocket_safe_action(
      target: UnsafeRawPointer(keep(Array(target.utf8) + [0])).assumingMemoryBound(to: CChar.self),
      domain: socket?.domain ?? 0, type: socket?.type ?? 0, protocol: socket?.protocolNumber ?? 0,
      address: keep(socket?.address ?? []), address_size: socket?.address.count ?? 0,
      index_offset: socket?.indexOffset ?? 0, request: request, argument: argument, bytes: keep(bytes),
      size: bytes.count, delivery: delivery?.request ?? 0, structure: keep(delivery?.structure ?? []),
      structure_size: delivery?.structure.count ?? 0, pointer_offset: delivery?.pointerOffset ?? 0)
  }

  func forgives(_ error: Errno) -> Bool { isOptional && (error.code == ENOENT || error.code == ENODEV) }
}
