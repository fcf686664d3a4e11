import SprocketKinds

/// The statuses that a port has yet to hand over, and its log lines. It holds one of each kind, so it is bounded.
final class PortNews {
  private let name: String
  private let owner: DriverContext
  @exclusivity(unchecked) private var pending: [Serial.Status] = []

  init(name: String, owner: DriverContext) {
    self.name = name
    self.owner = owner
    pending.reserveCapacity(16)
  }

  func post(_ status: Serial.Status) {
    owner.markReady()
    guard let index = pending.firstIndex(of: status) else { return pending.append(status) }
    pending[index] = status.counting(pending[index].count + status.count)
  }

  /// Posts a change of state. If the app has not yet heard of the opposite change, it hears of neither.
  func post(_ status: Serial.Status, undoing opposite: Serial.Status) {
    guard let index = pending.firstIndex(of: opposite) else { return post(status) }
    pending.remove(at: index)
    owner.markReady()
  }

  var isEmpty: Bool { pending.isEmpty }

  func next() -> Serial.Status? {
    pending.isEmpty ? nil : pending.removeFirst()
  }

  func log(_ level: Log.Level, _ message: @autoclosure () -> String) {
    owner.log(level, "port '\(name)': \(message())")
  }
}

extension DeviceProbe {
  func note(_ status: Serial.Status) {
    switch status {
    case .connected: note(state: "connected")
    case .absent: note(state: "absent")
    case .unavailable: note(state: "unavailable")
    case .disconnected:
      note(state: "absent")
      noteDisconnection()
      note(lostOutput: status.count)
    case .dropped: note(lostOutput: status.count)
    case .tooLong, .malformed, .truncated, .lineErrors: note(lostInput: status.count)
    default: break
    }
    note(news: status)
  }
}
