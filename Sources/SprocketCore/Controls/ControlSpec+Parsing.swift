/// Why a control was not set.
public struct ControlRefusal: Error, Hashable, Sendable, CustomStringConvertible {
  /// The control, the cause, and what it would take.
  public let description: String

  package init(_ description: String) {
    self.description = description
  }
}

extension ControlSpec {
  /// The size of the longest text that a control takes, at up to four bytes a character.
  package static var longestValueInBytes: Int { 4 * longestText }

  /// Reads a value as a person or a program writes it.
  package func value(from bytes: some Collection<UInt8>) throws(ControlRefusal) -> ControlValue {
    guard isSettable else { throw refusal("is \(kind == .event ? "an event" : "a reading"), and cannot be set") }
    guard bytes.count <= Self.longestValueInBytes else { throw refusal("was given too long a value") }
    guard let text = String(validating: bytes, as: UTF8.self) else {
      throw refusal("was given bytes that are not UTF-8")
    }
    guard kind != .text else { return try value(ofText: text) }
    let word: String = text.trimmed
    guard let value = value(ofWord: word) else {
      throw refusal(word.isEmpty ? "needs a value" : "cannot be \(word.printable.quoted)")
    }
    return value
  }

  /// What it may be set to, in words.
  package var accepted: String? {
    switch kind {
    case .switch: "on or off"
    case .choice: choices.alternatives
    case .text: "up to \(maxLength ?? 0) characters on one line"
    case .time: "a time of day such as 06:30"
    case .button: "no value"
    default:
      range.map {
        "a \(isWhole ? "whole " : "")number from \(ControlValue.number($0.lowerBound)) to \(show(.number($0.upperBound)))"
      }
    }
  }

  private func refusal(_ cause: String) -> ControlRefusal {
    ControlRefusal("\(name.quoted) \(cause)" + (accepted.map { "; it takes \($0)" } ?? ""))
  }

  /// A refusal never repeats the text, which may be a secret.
  private func value(ofText text: String) throws(ControlRefusal) -> ControlValue {
    // Count scalars, because one `Character` can hold any number of them, and so would not limit the size.
    let count: Int = text.unicodeScalars.count
    guard count <= maxLength ?? 0 else { throw refusal("cannot hold \(count) characters") }
    guard !text.unicodeScalars.contains(where: \.isUnfitForText) else {
      throw refusal("cannot hold a line break or another control character")
    }
    return .text(text)
  }

  private func value(ofWord word: String) -> ControlValue? {
    switch kind {
    case .switch:
      let isOn: Bool = ["on", "true", "yes", "1"].contains(word.lowercased())
      return isOn || ["off", "false", "no", "0"].contains(word.lowercased()) ? .flag(isOn) : nil
    case .choice:
      guard !choices.contains(word) else { return .text(word) }
      // Folding drops hyphens, so check the sign: "-1" must not match "1". Refuse a spelling that matches two choices.
      let near: [String] = choices.filter { $0.folded == word.folded && $0.hasPrefix("-") == word.hasPrefix("-") }
      return near.count == 1 && word.contains(where: \.isLetter) ? .text(near[0]) : nil
    case .time: return readTime(word).map(ControlValue.text)
    case .button: return ["", "press"].contains(word.lowercased()) ? .unknown : nil
    default: return number(in: word).map(ControlValue.number)
    }
  }

  private func number(in word: String) -> Double? {
    let symbol: String = unit?.symbol ?? ""
    let digits: String = word.hasSuffix(symbol) ? word.dropLast(symbol.count).trimmed : word
    // `Double` would also read "nan", "inf" and "0x10".
    guard digits.allSatisfy("0123456789+-.eE".contains), let number = Double(digits), range?.contains(number) == true,
      !isWhole || number == number.rounded()
    else { return nil }
    return number == 0 ? 0 : number
  }
}
