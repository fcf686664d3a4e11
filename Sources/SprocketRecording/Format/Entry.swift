import SprocketCore
import SprocketJSON

/// One line of a recording. `docs/recording-format.md` has the format.
package enum Entry: Equatable, Sendable {
  /// The most JSON values in a line. Each takes far more memory than its text, so the length alone bounds too little.
  static let valueLimit: Int = 1 << 22

  case header(Header)
  /// The whole frame, every pin and every value, after step `number`.
  case snapshot(number: Int, time: Instant, frame: JSON, pins: [String: Bool], values: Values = Values())
  case step(Step)
  /// The controls and the numbers of the world that have changed.
  case values(time: Instant, Values)
  case pin(name: String, time: Instant, isOn: Bool)
  /// What a guard has done to a pin.
  case note(pin: String, time: Instant, text: String)
  case port(name: String, time: Instant, Traffic)
  /// The writer fell behind. A snapshot follows.
  case gap(time: Instant, missedEvents: Int)
  case end(time: Instant, Ending)

  /// One change of the frame: an event, or an edit from the monitor.
  package struct Step: Equatable, Sendable {
    package let number: Int
    package let time: Instant
    package let occurred: Instant
    package let wire: String
    /// Nil for a wire that is redacted or left out, and for an edit.
    package let event: JSON?
    /// What changed since the frame was last recorded. Nil if it was not recorded here.
    package var changes: [JSON.Change]?
  }

  package enum Traffic: Equatable, Sendable {
    /// The bytes are nil for a wire that is redacted.
    case bytes([UInt8]?, count: Int, isSent: Bool)
    case status(String)
  }

  package enum Ending: Equatable, Sendable, CustomStringConvertible {
    case exit(status: Int)
    case fault(String)
    case signal(Int)

    package var description: String {
      switch self {
      case .exit(let status): "the app stopped with status \(status)"
      case .fault(let text): "the app failed: \(text.printable)"
      case .signal(4), .signal(5): "the app trapped"
      case .signal(6): "the app was aborted, as the watchdog does to one that hangs"
      case .signal(let number): "the app was ended by signal \(number)"
      }
    }
  }

  package var time: Instant {
    switch self {
    case .header(let header): header.time
    case .step(let step): step.time
    case .snapshot(_, let time, _, _, _), .values(let time, _), .pin(_, let time, _), .note(_, let time, _),
      .port(_, let time, _),
      .gap(let time, _),
      .end(let time, _):
      time
    }
  }
}

/// What a recording is of.
package struct Header: Equatable, Sendable, Codable {
  package static let currentFormat: Int = 1

  package var app: String
  package var appVersion: String?
  /// The app's type, with its module.
  package var swiftType: String
  package var isSimulated: Bool
  package var inputs: [String] = []
  package var outputs: [String] = []
  package var ports: [String] = []
  /// Nil if there are none.
  package var controls: [Control]?
  /// What a saved flight recording lacks and why, in sentences. Nil if it lacks nothing.
  package var omissions: [String]?
  package var settings: JSON = .object([])
  /// When the recording began, on the loop's clock and on the calendar's.
  package var time: Instant = .zero
  package var unixMilliseconds: Int64 = 0

  package init(app: String, appVersion: String?, swiftType: String, isSimulated: Bool, settings: JSON) {
    self.app = app
    self.appVersion = appVersion
    self.swiftType = swiftType
    self.isSimulated = isSimulated
    self.settings = settings
  }

  enum CodingKeys: CodingKey {
    case app, appVersion, swiftType, isSimulated, inputs, outputs, ports, controls, unixMilliseconds, omissions
  }
}
