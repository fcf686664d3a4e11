import SprocketDrivers

/// Joins a world to a board's devices, and keeps account of what the app does between two steps.
final class WorldLink: WorldDevices {
  /// How long an output has been on during this step.
  private struct OnTime {
    var since: Instant?
    var nanoseconds: Int64 = 0
  }

  private struct PeerKey: Hashable {
    let port: String
    let id: Int
  }

  /// The most of a port's output that is kept between two steps.
  private static let receivedLimit: Int = 1 << 20

  private unowned let board: SimulatedBoard
  private var stepBegan: Instant
  private var onTimes: [String: OnTime] = [:]
  private var received: [String: [UInt8]] = [:]
  private var trains: [(pin: SimulatedBoard.Pin, train: PulseTrain)] = []
  private var peers: [PeerKey: any PortPeer] = [:]
  /// What the world last said of each plug. Only a change acts, so that a hand can pull one out too.
  private var plugs: [String: Bool] = [:]
  private var firstError: (any Error)?
  private(set) var driven: Set<String> = []
  private(set) var nextEdge: Instant = .never

  init(to board: SimulatedBoard) {
    self.board = board
    stepBegan = board.poller.now
    board.observe { [weak self] in self?.note($0) }
  }

  private func note(_ traffic: SimulatedBoard.Traffic) {
    switch traffic.kind {
    case .output(let isOn):
      let before: Int64 = onNanoseconds(of: traffic.name)
      onTimes[traffic.name] = OnTime(since: isOn ? traffic.time : nil, nanoseconds: before)
    case .transmitted(let bytes):
      let room: Int = Self.receivedLimit - (received[traffic.name]?.count ?? 0)
      received[traffic.name, default: []] += bytes.prefix(room)
    default: break
    }
  }

  private func onNanoseconds(of name: String) -> Int64 {
    guard let time = onTimes[name] else { return 0 }
    return time.nanoseconds + (time.since.map { board.poller.now.nanoseconds - max($0, stepBegan).nanoseconds } ?? 0)
  }

  /// - Throws: The first mistake that the world made during the step.
  func finishStep() throws {
    stepBegan = board.poller.now
    var index = onTimes.startIndex
    while index != onTimes.endIndex {
      onTimes.values[index].nanoseconds = 0
      index = onTimes.index(after: index)
    }
    if !received.isEmpty { received = [:] }
    for part in board.parts { part.restoreHolds() }
    if let firstError { throw firstError }
  }

  func passEdges(upTo now: Instant) {
    guard nextEdge <= now else { return }
    for index in trains.indices {
      while let edge = trains[index].train.nextEdge, edge <= now {
        trains[index].train.passEdge()
        board.drive(trains[index].pin, to: trains[index].train.isOn)
      }
    }
    findNextEdge()
  }

  private func findNextEdge() {
    nextEdge = trains.reduce(.never) { min($0, $1.train.nextEdge ?? .never) }
  }

  private func noting<Result>(_ body: () throws -> Result) -> Result? {
    do {
      return try body()
    } catch {
      firstError = firstError ?? error
      return nil
    }
  }

  // MARK: WorldDevices

  func isOn(_ name: String) -> Bool {
    noting { board.isOn(try board.pin(name)) } ?? false
  }

  func duty(_ name: String) -> Double {
    guard let pin = board.pin(ifAny: name), !pin.isInput else { return noting { try board.duty(of: name) } ?? 0 }
    let length: Int64 = board.poller.now.nanoseconds - stepBegan.nanoseconds
    return length > 0 ? Double(onNanoseconds(of: pin.name)) / Double(length) : 0
  }

  func received(on name: String) -> [UInt8] {
    noting { received[try board.port(name).name] ?? [] } ?? []
  }

  func set(_ name: String, to isOn: Bool) {
    guard let pin = noting({ try board.input(name) }) else { return }
    driven.insert(pin.name)
    board.drive(pin, to: isOn)
  }

  func pulse(_ name: String, perSecond rate: Double) {
    guard let pin = noting({ try board.input(name) }) else { return }
    guard PulseTrain.rates.contains(rate) else {
      firstError = firstError ?? Fault(.other, "'\(pin.name)' was given \(rate) pulses a second; give 0 to 100,000")
      return
    }
    if !trains.contains(where: { $0.pin.name == pin.name }) {
      trains.append((pin, PulseTrain()))
      driven.insert(pin.name)
    }
    for index in trains.indices where trains[index].pin.name == pin.name {
      trains[index].train.set(rate: rate, at: board.poller.now)
      board.drive(pin, to: trains[index].train.isOn)
    }
    findNextEdge()
  }

  func send(_ bytes: [UInt8], to name: String) {
    _ = noting { board.send(bytes, to: try board.port(name)) }
  }

  func set(_ name: String, plugged: Bool) {
    guard let port = noting({ try board.port(name) }) else { return }
    if plugs.updateValue(plugged, forKey: port.name) ?? true != plugged { board.set(port, plugged: plugged) }
  }

  func chip<Chip: SimulatedChip>(_ name: String, as type: Chip.Type) throws -> Chip {
    driven.insert(try board.port(name).name)
    return try board.chip(name, as: type)
  }

  func peer<Peer: PortPeer>(on name: String, id: Int, make: () -> Peer) throws -> Peer {
    let port: SimulatedBoard.Port = try board.port(name)
    guard let known = peers[PeerKey(port: port.name, id: id)] else {
      let peer: Peer = make()
      peers[PeerKey(port: port.name, id: id)] = peer
      board.attach(peer, to: port)
      return peer
    }
    guard let peer = known as? Peer else {
      throw Fault(.other, "the peer on '\(port.name)' is a \(type(of: known)); give the \(Peer.self) another id")
    }
    return peer
  }

  func device<Kind: DeviceKind>(_ kind: Kind.Type, _ name: String) throws -> Kind.Simulated {
    try board.device(kind, named: name)
  }
}
