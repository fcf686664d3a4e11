import SprocketBoards

package struct Flag: Sendable {
  package let name: String
  /// What its value stands for, if it takes one.
  package let value: String?
  package let help: String

  package init(_ name: String, value: String? = nil, help: String) {
    self.name = name
    self.value = value
    self.help = help
  }

  /// The flags as `--help` lists them.
  package static func table(_ flags: [Flag]) -> String {
    let usages = flags.map { "\($0.name) \($0.value ?? "")" }
    let width = (usages.map(\.count).max() ?? 0) + 2
    return zip(usages, flags).map { "  \($0.padded(to: width))\($1.help)\n" }.joined()
  }
}

/// A command line, taken apart. Apps and the `sprocket` tool share it.
package struct Arguments {
  package private(set) var operands: [String] = []
  private var given: [String: String] = [:]

  package static func askForHelp(_ words: [String]) -> Bool {
    words.prefix { $0 != "--" }.contains { $0 == "--help" || $0 == "-h" }
  }

  package init(_ words: [String], flags: [Flag], operandLimit: Int) throws {
    var rest = words[...]
    var flagsHaveEnded: Bool = false
    while let word = rest.popFirst() {
      if word == "--", !flagsHaveEnded, operands.count < operandLimit {
        flagsHaveEnded = true
        continue
      }
      if flagsHaveEnded || !Self.looksLikeFlag(word), operands.count < operandLimit {
        operands.append(word)
        continue
      }
      let parts = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
      guard let flag = flags.first(where: { $0.name == parts[0] }) else {
        let guess = Self.guess(for: parts[0], among: flags.map(\.name)).map { "; did you mean \($0)?" } ?? ""
        throw Fault(.usage, "unknown argument \(word.printable.quoted)\(guess)")
      }
      var value = parts.dropFirst().first
      if let placeholder = flag.value {
        if value == nil, rest.first?.hasPrefix("--") == false { value = rest.popFirst() }
        guard value?.isEmpty == false else { throw Fault(.usage, "\(flag.name) needs a \(placeholder)") }
      } else if value != nil {
        throw Fault(.usage, "\(flag.name) takes no value")
      }
      guard given.updateValue(value ?? "", forKey: flag.name) == nil else {
        throw Fault(.usage, "\(flag.name) is given twice")
      }
    }
  }

  /// A negative number does not.
  private static func looksLikeFlag(_ word: String) -> Bool {
    word.hasPrefix("-") && word.dropFirst().first.map { $0.isNumber || $0 == "." } != true
  }

  private static func guess(for word: String, among names: [String]) -> String? {
    let wiringFlags = ["--board", "--wiring"]
    guard let wiring = names.first(where: wiringFlags.contains) else { return word.nearest(in: names) }
    if word.lowercased().hasSuffix(".toml") { return "\(wiring) \(word.printable)" }
    return wiringFlags.contains(word) ? wiring : word.nearest(in: names)
  }

  /// A flag's value, which is empty for one that takes none. Nil if it was not given.
  package subscript(flag: String) -> String? { given[flag] }
}
