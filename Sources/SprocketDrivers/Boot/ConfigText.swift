import SprocketKinds

/// A `dtoverlay=` line, taken apart.
struct Overlay {
  let name: String
  let parameters: [(name: String, value: String)]

  init?(_ line: String) {
    guard line.hasPrefix("dtoverlay=") else { return nil }
    let words = line.dropFirst("dtoverlay=".count).split { $0 == "," || $0 == ":" }
    // The firmware takes some overlays by more than one name.
    name = String(words.first ?? "").replacing("-pi5", with: "").replacing("pi3-", with: "")
    parameters = words.dropFirst().map(ConfigText.parameter)
  }

  /// For a name such as "spi1-2cs", the bus and how many selects it gets.
  var selects: (bus: Substring, count: Int)? {
    let parts = name.split(separator: "-")
    guard parts.count == 2, parts[1].hasSuffix("cs") else { return nil }
    return Int(parts[1].dropLast(2)).map { (parts[0], $0) }
  }

  /// What it does, in words that compare equal however it was asked for.
  var effects: [String] {
    func value(_ key: String, or usual: String) -> String { parameters.last { $0.name == key }?.value ?? usual }
    let first = "pwm \(value("pin", or: "18")) \(value("func", or: "2"))"
    switch name {
    case "pwm": return [first]
    case "pwm-2chan": return [first, "pwm \(value("pin2", or: "19")) \(value("func2", or: "2"))"]
    case "w1-gpio", "w1-gpio-pullup": return ["w1 \(value("gpiopin", or: "4"))"]
    case "miniuart-bt": return ["disable-bt"]
    default: return selects.map { bus, count in (0..<min(max(count, 0), 3)).map { "\(bus) \($0)" } } ?? [name]
    }
  }
}

/// What a Raspberry Pi's `config.txt` says to one board, with its filters and the files that it includes.
package struct ConfigText {
  private static let models: [String] = ["pi", "cm"]

  private let filters: [String]
  private var effects: Set<String> = []
  /// The last value of each setting, of each `dtparam`, and of each pin's function, level and pull.
  private var values: [String: String] = [:]
  private var isForModel: Bool = true
  /// Under a filter that only the firmware can judge, such as a serial number.
  private var isInDoubt: Bool = false

  /// - Parameter include: Gives the text of a file that is named in an `include` line.
  package init(_ text: String, filters: [String], include: (String) -> String? = { _ in nil }) {
    self.filters = filters
    var includes = 16
    read(text, includesLeft: &includes, include)
  }

  /// Whether it does all that a line does.
  package func has(_ line: String) -> Bool {
    let wanted = ConfigText(line, filters: [])
    return effects.isSuperset(of: wanted.effects) && wanted.values.allSatisfy { values[$0.key] == $0.value }
  }

  static func parameter(_ word: Substring) -> (name: String, value: String) {
    let value = word.drop { $0 != "=" }.dropFirst()
    return (String(word.prefix { $0 != "=" }), ["", "1", "true", "yes", "y"].contains(value) ? "on" : String(value))
  }

  private mutating func read(_ text: String, includesLeft: inout Int, _ include: (String) -> String?) {
    for written in text.split(separator: "\n").map({ $0.prefix { $0 != "#" }.trimmed }) {
      let line = written.lowercased().filter { !$0.isWhitespace }
      if line.hasPrefix("[") {
        enter(section: String(line.dropFirst().prefix { $0 != "]" }))
      } else if !isForModel || isInDoubt {
        continue
      } else if written.hasPrefix("include "), includesLeft > 0 {
        includesLeft -= 1
        read(include(written.dropFirst("include ".count).trimmed) ?? "", includesLeft: &includesLeft, include)
      } else {
        take(line)
      }
    }
  }

  private mutating func enter(section: String) {
    if section == "all" {
      (isForModel, isInDoubt) = (true, false)
    } else if Self.models.contains(where: section.hasPrefix) {
      isForModel = filters.contains(section)
    } else {
      isInDoubt = true
    }
  }

  private mutating func take(_ line: String) {
    let parts = line.split(separator: "=", maxSplits: 1)
    guard parts.count == 2 else { return }
    if let overlay = Overlay(line) {
      effects.formUnion(overlay.effects)
      if overlay.name == "uart0" { values["uart0"] = "on" }
    } else if parts[0] == "gpio" {
      take(gpio: parts[1])
    } else {
      for (name, value) in (parts[0] == "dtparam" ? parts[1].split(separator: ",") : [line[...]]).map(Self.parameter) {
        values[name == "i2c" || name == "i2c1" ? "i2c_arm" : name] = value
      }
    }
  }

  /// Such as "3-4,6=op,dh".
  private mutating func take(gpio text: Substring) {
    let parts = text.split(separator: "=")
    guard parts.count == 2 else { return }
    for range in parts[0].split(separator: ",") {
      let ends = range.split(separator: "-").compactMap { UInt8($0) }
      guard let first = ends.first, let last = ends.last, first <= last else { continue }
      for word in parts[1].split(separator: ",") {
        let property = word.hasPrefix("d") ? "level" : word.hasPrefix("p") || word == "np" ? "pull" : "function"
        for pin in first...last { values["gpio \(pin) \(property)"] = String(word) }
      }
    }
  }
}
