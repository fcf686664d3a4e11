// Mistakes in a declaration that the compiler cannot catch. They keep the app from starting.
extension ControlSpec {
  private static let countLimit: Int = 500
  private static let longestName: Int = 64
  private static let choiceLimit: Int = 256

  static func check(_ specs: [ControlSpec]) throws {
    guard specs.count <= countLimit else {
      throw Fault(.other, "the app's wiring has \(specs.count) controls; it may have up to \(countLimit)")
    }
    var names: Set<String> = []
    for spec in specs {
      let isNew: Bool = names.insert(spec.name.folded).inserted
      guard let mistake = isNew ? spec.mistake : "is declared twice; rename one, or give its Scope a prefix" else {
        continue
      }
      throw Fault(.other, "control \(spec.name.printable.quoted) \(mistake)")
    }
  }

  private var mistake: String? {
    guard Self.isPlain(name), !name.folded.isEmpty, name.unicodeScalars.count <= Self.longestName else {
      return "cannot have that name; use up to \(Self.longestName) printable characters, with no space at either end"
    }
    if let unit, content != (unit.isOfFlag ? .flag : .number) {
      return
        "holds \(content == .text ? "text" : "a \(content ?? .text)"), which its unit does not suit; remove 'unit:'"
    }
    if let unit, unit.symbol != unit.symbol.printable { return "has a unit that cannot be printed; correct it" }
    if let range, let step {
      // Up to here, every whole number is exact as a Double.
      guard range.lowerBound >= -0x1p53, range.upperBound <= 0x1p53, range.lowerBound < range.upperBound else {
        return "needs a range that is wider than one value, and within ±2^53; correct 'in:'"
      }
      guard (0.001...0x1p53).contains(step) else { return "needs a step of at least 0.001; correct 'step:'" }
    }
    if let maxLength, !(1...Self.longestText).contains(maxLength) {
      return "needs a length from 1 to \(Self.longestText); correct 'maxLength:'"
    }
    return mistakeInChoices
  }

  private var mistakeInChoices: String? {
    let least: Int = kind == .choice || kind == .event ? 1 : 0
    guard (least...Self.choiceLimit).contains(choices.count) else {
      return "has \(choices.count) choices; give it from 1 to \(Self.choiceLimit)"
    }
    var seen: Set<String> = []
    return choices.first {
      !Self.isPlain($0) || $0.unicodeScalars.count > Self.longestName || !seen.insert($0).inserted
    }
    .map { "cannot have the choice \($0.printable.quoted); give each a short, printable name of its own" }
  }

  private static func isPlain(_ name: String) -> Bool {
    !name.isEmpty && name == name.trimmed.printable && !name.unicodeScalars.contains(where: \.isUnfitForText)
  }
}

extension Unicode.Scalar {
  /// Whether a terminal would act on it, or a protocol may refuse it.
  var isUnfitForText: Bool {
    [.control, .lineSeparator, .paragraphSeparator].contains(properties.generalCategory)
      || properties.isNoncharacterCodePoint
  }
}
