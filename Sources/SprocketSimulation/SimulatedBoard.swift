import SprocketDrivers
@_exported import SprocketKinds

/// Simulated hardware built to fit a plan, with its devices under the app's names.
package final class SimulatedBoard {
  /// Something that happened at a device.
  package struct Traffic: Equatable {
    package let time: Instant
    package let name: String
    package let kind: SimulatedTraffic
  }

  /// A device of any kind that has a level.
  package struct Pin {
    package let name: String
    package let isInput: Bool
    package let level: any SimulatedLevel
    package let probe: DeviceProbe

    package var isOn: Bool { level.isOn }
    /// How long an ordinary press lasts: a tenth of a second, or long enough to get past the debouncer.
    package var pressDuration: Duration { max(.milliseconds(100), level.settlingTime * 2) }
  }

  /// A device of any kind that exchanges bytes.
  package struct Port {
    package let name: String
    package let noun: String
    package let peer: any SimulatedPeer
    /// The peer again, if it is a chip.
    package let part: SimulatedPart?
  }

  /// Apart from the board, so that devices can report without keeping it alive.
  private final class Observers {
    var all: [(Traffic) -> Void] = []
    var hasPower: Bool = true

    /// A power cut stops the app in the usual way, so whatever it sends or switches on as it stops must not arrive.
    func tell(_ traffic: Traffic) {
      var traffic: Traffic = traffic
      if !hasPower, case .transmitted = traffic.kind { return }
      if !hasPower, case .output = traffic.kind {
        traffic = Traffic(time: traffic.time, name: traffic.name, kind: .output(isOn: false))
      }
      for observer in all { observer(traffic) }
    }
  }

  package let poller: SimulatedPoller
  package let host: DeviceHost
  package let clock: SimulatedClock
  package let disk: SimulatedDisk
  package let service: SimulatedService = SimulatedService()
  /// The drivers' side.
  package let devices: Board
  package let pins: [Pin]
  package let ports: [Port]
  package private(set) var world: RunningWorld?
  let parts: [SimulatedPart]
  let pinsByName: [String: Pin]
  let portsByName: [String: Port]
  private let observers: Observers = Observers()
  /// The inputs that were set by hand, which the world leaves alone.
  private var held: Set<String> = []
  private var planned: [(time: Instant, action: () -> Void)] = []

  package init(plan: HardwarePlan, claims: [Claim], poller: SimulatedPoller, disk: SimulatedDisk) {
    (self.poller, self.disk, clock) = (poller, disk, SimulatedClock(poller: poller))
    host = DeviceHost(simulatedOn: poller)
    host.share(clock, as: (any ClockHardware).self)
    host.share(disk, as: (any StateDisk).self)
    host.service = service

    var uses = plan.uses(for: claims)
    var simulated: [any SimulatedDevice] = []
    for (index, use) in uses.enumerated() {
      let context = SimulationContext(claim: use.claim, index: index, host: host, poller: poller) {
        [weak observers] kind in
        observers?.tell(Traffic(time: poller.now, name: use.claim.name, kind: kind))
      }
      simulated.append(uses[index].device.simulate(context))
    }
    devices = Board(uses: uses, host: host, simulated: simulated)
    pins = zip(simulated, devices.probes).compactMap { device, probe in
      (device as? any SimulatedLevel).map {
        Pin(name: probe.claim.name, isInput: probe.claim.isInput, level: $0, probe: probe)
      }
    }
    ports = zip(simulated, uses).compactMap { device, use in
      (device as? any SimulatedPeer).map {
        Port(name: use.claim.name, noun: type(of: use.device).noun, peer: $0, part: $0 as? SimulatedPart)
      }
    }
    parts = ports.compactMap(\.part)
    pinsByName = Dictionary(pins.map { ($0.name, $0) }) { first, _ in first }
    portsByName = Dictionary(ports.map { ($0.name, $0) }) { first, _ in first }
  }

  package func observe(_ observer: @escaping (Traffic) -> Void) {
    observers.all.append(observer)
  }

  /// Puts a world round the board. Do it before the app starts.
  package func surround(with world: any World) {
    self.world = RunningWorld(world, on: self)
  }

  // MARK: Acting from outside

  /// Sets an input by hand. It stays so, whatever the world says, until it is released.
  package func set(_ input: Pin, to isOn: Bool) {
    held.insert(input.name)
    change(input, to: isOn)
  }

  /// Lets go of an input that was pressed.
  package func endPress(of input: Pin) {
    held.remove(input.name)
    change(input, to: false)
  }

  /// Gives an input or a part back to the world.
  package func release(_ name: String) throws {
    let name: String = try holdable(name)
    held.remove(name)
    portsByName[name]?.part?.release()
  }

  /// Whether a hand is holding something that the world would otherwise set.
  package func isHeld(_ name: String) -> Bool {
    world?.drives(name) == true && (held.contains(name) || portsByName[name]?.part?.isHeld == true)
  }

  /// Sets an input for the world.
  func drive(_ input: Pin, to isOn: Bool) {
    if held.isEmpty || !held.contains(input.name) { change(input, to: isOn) }
  }

  private func change(_ input: Pin, to isOn: Bool) {
    guard input.isOn != isOn else { return }
    input.level.set(isOn: isOn)
    record(input.name, .input(isOn: isOn))
  }

  package func send(_ bytes: [UInt8], to port: Port) {
    guard port.peer.isPlugged else { return }
    port.peer.send(bytes)
    record(port.name, .received(bytes))
  }

  package func set(_ port: Port, plugged: Bool) {
    guard port.peer.isPlugged != plugged else { return }
    port.peer.isPlugged = plugged
    record(port.name, .plugged(plugged))
  }

  /// Puts a peer at the far end of a port.
  package func attach(_ peer: any PortPeer, to port: Port) {
    observe { [weak self] traffic in
      guard case .transmitted(let bytes) = traffic.kind, traffic.name == port.name, let self else { return }
      peer.hear(bytes) { answer, delay in
        plan(at: traffic.time + delay) { [unowned self] in send(answer, to: port) }
      }
    }
  }

  private func record(_ name: String, _ kind: SimulatedTraffic) {
    observers.tell(Traffic(time: poller.now, name: name, kind: kind))
  }

  // MARK: Power

  package internal(set) var hasPower: Bool {
    get { observers.hasPower }
    set { observers.hasPower = newValue }
  }

  /// A pin's level as the plant has it. Without power, no output is on.
  package func isOn(_ pin: Pin) -> Bool { pin.isOn && (hasPower || pin.isInput) }

  // MARK: Time

  /// Has something happen later, such as the reply of a peer that takes its time.
  package func plan(at time: Instant, _ action: @escaping () -> Void) {
    planned.insert((time, action), at: planned.lastIndex { $0.time <= time }.map { $0 + 1 } ?? 0)
  }

  /// When something outside the app next happens.
  var nextMoment: Instant { min(planned.first?.time ?? .never, world?.nextMoment ?? .never) }

  /// Has everything happen that is due.
  func catchUp() throws {
    let now: Instant = poller.now
    while let first = planned.first, first.time <= now { planned.removeFirst().action() }
    try world?.catchUp(to: now)
  }
}
