import SprocketCore

extension BoardChoice {
  /// The line that the value of `pin` names.
  public func line(for entry: WiringValue) -> LineAddress? {
    guard let text = entry.scalarText, !text.isEmpty else {
      return entry.reject("write a name such as \"GPIO17\", or \"virtual\"")
    }
    if let number = entry.anyInteger { return rejectBare(number, entry) }
    guard let board = board(for: entry) else { return nil }
    guard let pin = board.pin(named: text) else {
      entry.error("\(board.titleWithArticle) has no pin \(text.quoted)", fix: board.advice(forUnknownPin: text))
      return nil
    }
    // This is only a warning, because existing files rely on such spellings.
    if let other = board.wiringPiPin(named: text), other.position != pin.position {
      entry.warning(
        "\(text.quoted) is taken for \(pin.title), but WiringPi means \(other.title) by it",
        fix: "write \"\(pin.position)\" or \"\(other.position)\", whichever the wire is on")
    }
    guard pin.kind == .gpio else {
      let what = pin.kind == .other ? "not a GPIO pin" : "a \(pin.kind) pin"
      let twin = board.pin(named: "GPIO\(pin.number)").map { "; \"GPIO\(pin.number)\" is \($0.position)" } ?? ""
      entry.report.error(at: entry.place, "\(pin.title) is \(what)", fix: "use a GPIO pin\(twin)")
      return nil
    }
    return board.address(of: pin)
  }

  private func rejectBare(_ number: Int64, _ entry: WiringValue) -> LineAddress? {
    let spellings = (description?.headers ?? ["J8"]).map { "\($0):\(number)" } + ["GPIO\(number)"]
    let choices: [String] = spellings.compactMap { name in
      guard let description else { return "\"\(name)\"" }
      guard let pin = description.pin(named: name), pin.kind == .gpio else { return nil }
      let other = name == pin.position ? pin.names.first : pin.position
      return "\"\(name)\"\(other.map { " (which is \($0))" } ?? "")"
    }
    let fix = choices.isEmpty ? "write a name that 'sprocket pinout' shows" : "write \(choices.alternatives)"
    entry.report.error(at: entry.place, "pin \(number) is ambiguous", fix: fix)
    return nil
  }
}

extension BoardDescription {
  /// The pin that WiringPi means by a name that is spelt as it or Pi4J spells them: `GPIO. 7`, `GPIO_07`, `wPi 7`.
  fileprivate func wiringPiPin(named text: String) -> Pin? {
    let word = text.lowercased().filter { !$0.isWhitespace }
    let prefix = ["gpio.", "gpio_0", "wpi", "wiringpi"].first(where: word.hasPrefix)
    return prefix.flatMap { Int(word.dropFirst($0.count)) }.flatMap { wiringPi[$0] }.flatMap(pin(named:))
  }

  /// No pin is ever offered because its name looks alike: a name that differs by one character is another wire.
  fileprivate func advice(forUnknownPin text: String) -> String {
    if let other = wiringPiPin(named: text) {
      return "that is how WiringPi names \(other.title); if the wire is there, write \"\(other.position)\""
    }
    if let plain = pin(named: String(text.drop { "!~^ ".contains($0) })), plain.kind == .gpio {
      let meanings: [(sign: Character, key: String)] = [
        ("!", "active = \"low\""), ("^", "bias = \"pull-up\""), ("~", "bias = \"pull-down\""),
      ]
      let keys = meanings.filter { text.contains($0.sign) }.map { "for \($0.sign), add \($0.key)" }
      return
        "a name takes no sign; write \"\(plain.names.first ?? plain.position)\", and \(keys.joined(separator: "; "))"
    }
    if text.nearest(in: ["virtual"]) != nil { return "did you mean 'virtual'?" }
    let example = pins.first { $0.kind == .gpio }.map { $0.names.prefix(1) + [$0.position] } ?? []
    return "write a name such as \(example.map { "\"\($0)\"" }.alternatives); 'sprocket pinout \(name)' shows them all"
  }
}
