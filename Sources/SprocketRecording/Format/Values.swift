import SprocketCore
import SprocketJSON

/// What an app's controls show and what its world's numbers are, by name. It is all of them, or those that changed.
package struct Values: Equatable, Sendable {
  /// Whose they are. The raw value is their key in a line.
  package enum Source: String, CaseIterable, Sendable {
    case controls, world
  }

  private var bySource: [Source: [String: JSON]] = [:]

  package init() {}

  /// A value of null is unknown, or has gone.
  package subscript(source: Source) -> [String: JSON] {
    get { bySource[source] ?? [:] }
    set { bySource[source] = newValue.isEmpty ? nil : newValue }
  }

  package mutating func apply(_ changes: Values) {
    for (source, values) in changes.bySource { bySource[source, default: [:]].merge(values) { $1 } }
  }

  /// The members that hold them in a line.
  var members: [JSON.Member] {
    Source.allCases.compactMap { source in
      bySource[source].map {
        JSON.Member(source.rawValue, .object($0.sorted { $0.key < $1.key }.map(JSON.Member.init)))
      }
    }
  }

  init(in line: JSON) {
    for source in Source.allCases {
      guard let members = line[source.rawValue]?.members else { continue }
      self[source] = Dictionary(members.map { ($0.name, $0.value) }) { $1 }
    }
  }
}

extension Header {
  /// A control whose values the recording holds.
  package struct Control: Equatable, Sendable, Codable {
    package let name: String
    /// "number", "flag" or "text".
    package let content: String
    package let unit: String?
  }
}

extension ControlValue {
  package var json: JSON {
    switch self {
    case .unknown: .null
    case .number: .number(description)
    case .flag(let isOn): .bool(isOn)
    case .text(let text): .string(text)
    }
  }
}
