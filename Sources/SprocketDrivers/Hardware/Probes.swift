import SprocketCore

/// Hears what pins and ports do, on the loop's thread. It must never block.
package protocol TrafficListener: AnyObject {
  /// - Parameter time: The kernel's stamp for an input, before any debouncing. Nil for an output, which is now.
  func pin(_ index: Int, became isOn: Bool, at time: Instant?)
  func port(_ index: Int, carried bytes: UnsafeRawBufferPointer, isSent: Bool)
  func port(_ index: Int, reported status: Serial.Status)
}

/// What each of an app's pins and ports has done, for `sprocket status` and for a recording.
package final class Probes {
  package struct Pin: Sendable {
    package let name: String
    package let isInput: Bool
    /// The logical level. Nil until the pin has been opened.
    package fileprivate(set) var isOn: Bool?
    package fileprivate(set) var changes: Int = 0
    /// How often the kernel's queue overflowed, and how many edges that is known to have cost.
    package fileprivate(set) var overflows: Int = 0
    package fileprivate(set) var lostEdges: Int = 0
  }

  package struct Port: Sendable {
    package let name: String
    package fileprivate(set) var state: Serial.Status = .absent
    package fileprivate(set) var received: Int = 0
    package fileprivate(set) var sent: Int = 0
    package fileprivate(set) var disconnections: Int = 0
    /// Bytes that the app never got, and bytes that it gave but that never left.
    package fileprivate(set) var lostInput: Int = 0
    package fileprivate(set) var lostOutput: Int = 0
  }

  private let pinTallies: UnsafeMutableBufferPointer<Pin>
  private let portTallies: UnsafeMutableBufferPointer<Port>
  @exclusivity(unchecked) package var listener: (any TrafficListener)?

  init(for claims: [Claim]) {
    let pins = claims.filter { $0.kind != .port }.map { Pin(name: $0.name, isInput: $0.kind == .input) }
    let ports = claims.filter { $0.kind == .port }.map { Port(name: $0.name) }
    (pinTallies, portTallies) = (.allocate(capacity: pins.count), .allocate(capacity: ports.count))
    _ = (pinTallies.initialize(fromContentsOf: pins), portTallies.initialize(fromContentsOf: ports))
  }

  deinit {
    pinTallies.deinitialize().deallocate()
    portTallies.deinitialize().deallocate()
  }

  package var pins: [Pin] { Array(pinTallies) }
  package var ports: [Port] { Array(portTallies) }

  package func level(ofPin index: Int) -> Bool? { pinTallies[index].isOn }

  // Only what has been claimed is ever opened.
  func index(of pin: PinSpec) -> Int { pinTallies.firstIndex { $0.name.isSameName(as: pin.name) }! }
  func index(of port: PortSpec) -> Int { portTallies.firstIndex { $0.name.isSameName(as: port.name) }! }

  @inline(__always) func note(pin index: Int, isOn: Bool, at time: Instant? = nil) {
    if pinTallies[index].isOn != nil { pinTallies[index].changes &+= 1 }
    pinTallies[index].isOn = isOn
    listener?.pin(index, became: isOn, at: time)
  }

  func note(pin index: Int, lostEdges count: Int?) {
    pinTallies[index].overflows &+= 1
    pinTallies[index].lostEdges &+= count ?? 0
  }

  func note(port index: Int, _ bytes: UnsafeRawBufferPointer, isSent: Bool) {
    if isSent { portTallies[index].sent &+= bytes.count } else { portTallies[index].received &+= bytes.count }
    listener?.port(index, carried: bytes, isSent: isSent)
  }

  func note(port index: Int, _ status: Serial.Status) {
    switch status {
    case .connected, .absent, .unavailable: portTallies[index].state = status
    case .disconnected:
      portTallies[index].state = .absent
      portTallies[index].disconnections &+= 1
      portTallies[index].lostOutput &+= status.count
    case .dropped: portTallies[index].lostOutput &+= status.count
    case .tooLong, .malformed, .truncated, .lineErrors: portTallies[index].lostInput &+= status.count
    default: break
    }
    listener?.port(index, reported: status)
  }
}

/// The probe of one port.
struct PortProbe {
  let probes: Probes
  let index: Int

  func note(_ bytes: UnsafeRawBufferPointer, isSent: Bool) { probes.note(port: index, bytes, isSent: isSent) }
  func note(_ status: Serial.Status) { probes.note(port: index, status) }
}
