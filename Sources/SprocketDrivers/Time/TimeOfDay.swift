import SprocketCore

/// A time on a clock face, such as 06:00.
public struct TimeOfDay: Hashable, Comparable, Sendable, Codable, CustomStringConvertible {
  /// Seconds since midnight.
  let seconds: Int

  /// Makes a time of day. Parts out of range carry over and wrap round, so 24:00 is midnight.
  public init(hour: Int, minute: Int = 0, second: Int = 0) {
    let total = hour % 24 * 3600 + minute % 1440 * 60 + second % secondsPerDay
    seconds = (total % secondsPerDay + secondsPerDay) % secondsPerDay
  }

  /// Reads "06:00" or "06:00:30". Nil for anything else.
  public init?(_ text: String) {
    let parts = text.split(separator: ":", omittingEmptySubsequences: false).map { Int($0.trimmed) ?? -1 }
    guard (2...3).contains(parts.count), parts[0] < 24, parts.allSatisfy((0..<60).contains) else { return nil }
    self.init(hour: parts[0], minute: parts[1], second: parts.count == 3 ? parts[2] : 0)
  }

  public init(from decoder: any Decoder) throws {
    guard let time = TimeOfDay(try String(from: decoder)) else {
      throw DecodingError.dataCorrupted(
        .init(codingPath: decoder.codingPath, debugDescription: "write a time of day such as \"06:00\""))
    }
    self = time
  }

  public func encode(to encoder: any Encoder) throws {
    try description.encode(to: encoder)
  }

  /// From 0 to 23.
  public var hour: Int { seconds / 3600 }
  /// From 0 to 59.
  public var minute: Int { seconds / 60 % 60 }
  /// From 0 to 59.
  public var second: Int { seconds % 60 }

  public var description: String { [hour, minute, second].map { $0.padded(to: 2) }.joined(separator: ":") }

  public static func < (left: TimeOfDay, right: TimeOfDay) -> Bool { left.seconds < right.seconds }
}

let secondsPerDay: Int = 86_400
