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

  @exclusivity(unchecked) package private(set) var pins: [Pin]
  @exclusivity(unchecked) package private(set) var ports: [Port]
  @exclusivity(unchecked) package var listener: (any TrafficListener)?

  init(for claims: [Claim]) {
    pins = claims.filter { $0.kind != .port }.map { Pin(name: $0.name, isInput: $0.kind == .input) }
    ports = claims.filter { $0.kind == .port }.map { Port(name: $0.name) }
  }

  func probe(on pin: PinSpec) -> PinProbe {
    PinProbe(probes: self, index: pins.firstIndex { $0.name.isSameName(as: pin.name) } ?? add(pin))
  }

  func probe(on port: PortSpec) -> PortProbe {
    PortProbe(probes: self, index: ports.firstIndex { $0.name.isSameName(as: port.name) } ?? add(port))
  }

  private func add(_ pin: PinSpec) -> Int {
    pins.append(Pin(name: pin.name, isInput: false))
    return pins.count - 1
  }

  private func add(_ port: PortSpec) -> Int {
    ports.append(Port(name: port.name))
    return ports.count - 1
  }

  struct PinProbe {
    fileprivate let probes: Probes
    fileprivate let index: Int

    func note(isOn: Bool, at time: Instant? = nil) {
      if probes.pins[index].isOn != nil { probes.pins[index].changes &+= 1 }
      probes.pins[index].isOn = isOn
      probes.listener?.pin(index, became: isOn, at: time)
    }

    func note(lostEdges count: Int?) {
      probes.pins[index].overflows &+= 1
      probes.pins[index].lostEdges &+= count ?? 0
    }
  }

  struct PortProbe {
    fileprivate let probes: Probes
    fileprivate let index: Int

    func note(_ bytes: UnsafeRawBufferPointer, isSent: Bool) {
      if isSent { probes.ports[index].sent &+= bytes.count } else { probes.ports[index].received &+= bytes.count }
      probes.listener?.port(index, carried: bytes, isSent: isSent)
    }

    func note(_ status: Serial.Status) {
      switch status {
      case .connected, .absent, .unavailable: probes.ports[index].state = status
      case .disconnected:
        probes.ports[index].state = .absent
        probes.ports[index].disconnections &+= 1
        probes.ports[index].lostOutput &+= status.count
      case .dropped: probes.ports[index].lostOutput &+= status.count
      case .tooLong, .malformed, .truncated, .lineErrors: probes.ports[index].lostInput &+= status.count
      default: break
      }
      probes.listener?.port(index, reported: status)
    }
  }
}
