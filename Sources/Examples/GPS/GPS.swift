import Sprocket

/// Prints each fix of an NMEA 0183 receiver as a line of JSON, and lights a lamp while it has one.
@main struct GPS: App {
  struct Frame: Equatable, Codable {
    /// When the last fix will be too old to count.
    var fixExpiresAt: Instant?
    var rejected: Int = 0
    /// Bytes between sentences, such as a receiver's binary frames.
    var skipped: Int = 0
  }

  enum Event: Codable {
    case receiver(Serial.Event)
    case fixExpired
  }

  struct Settings: Decodable {
    var fixLasts: Duration = .seconds(3)
  }

  var settings: Settings = Settings()
  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .receiver(.received(let line)):
      guard let sentence = Sentence(line) else {
        frame.rejected += 1
        return context.log.debug("wrong or missing checksum: \(String(decoding: line, as: UTF8.self))")
      }
      guard sentence.isRMC else { return }
      let fix = Fix(sentence)
      frame.fixExpiresAt = fix.map { _ in context.now + settings.fixLasts }
      if let fix { context.emit(fix.json) }
    case .receiver(.status(.disconnected)), .fixExpired: frame.fixExpiresAt = nil
    case .receiver(.status(let status)): if status == .malformed { frame.skipped += status.count }
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Serial("gps", framing: .lines(markedBy: "$")), event: Event.receiver)
    Wire(Output("fix"), model: { $0.fixExpiresAt != nil })
    Wire(Deadline(), model: \.fixExpiresAt, event: .fixExpired)
    Wire(Printer(), activities: String.self)
  }
}
