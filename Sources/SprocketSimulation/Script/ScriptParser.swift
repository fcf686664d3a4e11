import SprocketCore

extension Script {
  /// Reads a script and checks its names against a board and its app's controls. Every bad line is reported at once.
  package init(text: String, path: String, for board: SimulatedBoard, controls: Controls? = nil) throws {
    var parser = ScriptParser(board: board, controls: controls)
    var problems: [String] = []
    for (index, line) in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).enumerated() {
      do {
        try parser.read(line)
      } catch {
        problems.append("\(path.printable):\(index + 1): \(error)")
      }
    }
    guard problems.isEmpty else { throw Fault(.other, problems.prefix(50).joined(separator: "\n")) }
    self.init(steps: parser.steps)
  }
}

private struct ScriptParser {
  private static let verbs: [String] = [
    "press", "set", "send", "plug", "unplug", "release", "fault", "clock", "cut", "hangup", "end",
  ]

  let board: SimulatedBoard
  let controls: Controls?
  var steps: [Script.Step] = []
  private var time: Instant = .zero

  init(board: SimulatedBoard, controls: Controls?) {
    (self.board, self.controls) = (board, controls)
  }

  mutating func read(_ line: Substring) throws {
    let head = line.prefix { $0 != "\"" && $0 != "#" }
    let words = head.split(whereSeparator: \.isWhitespace).map(String.init)
    let quoted = line[head.endIndex...].hasPrefix("\"") ? try bytes(quotedIn: line[head.endIndex...]) : nil
    guard !words.isEmpty || quoted != nil else { return }
    guard let verb = words.firstIndex(where: { Self.verbs.contains($0.lowercased()) }) else {
      throw problem("there is no action here; write a time and then one of \(Self.verbs.joined(separator: ", "))")
    }
    let when = try when(words[..<verb].joined(separator: " "))
    let action = try action(words[verb].lowercased(), Array(words[(verb + 1)...]), quoted)
    guard when != nil || action != .end else { throw problem("a script cannot end before it starts; give a time") }
    if when == nil, case .cutPower = action { throw problem("the power cannot be cut before the start; give a time") }
    steps.append(Script.Step(time: when, action: action))
  }

  private mutating func when(_ text: String) throws -> Instant? {
    guard text.lowercased() != "before" else { return nil }
    let isRelative = text.hasPrefix("+")
    guard let duration = text == "0" ? .zero : Duration(written: text.dropFirst(isRelative ? 1 : 0)) else {
      throw problem("'\(text)' is not a time; start the line with one such as 1.5s, +100ms or before")
    }
    let next = (isRelative ? time : .zero) + duration
    guard next >= time else { throw problem("\(text) is earlier than the line before; write +\(text) for a delay") }
    time = next
    return next
  }

  private func action(_ verb: String, _ words: [String], _ quoted: [UInt8]?) throws -> Script.Action {
    let rest = words.dropFirst().map { $0.lowercased() }
    if let action = try controlAction(verb, words, quoted) { return action }
    switch (verb, words.first, quoted) {
    case ("press", let name?, nil) where rest.isEmpty:
      return .press(input: try board.input(name).name, nil)
    case ("press", let name?, nil) where rest.first == "for":
      guard let duration = Duration(written: rest.dropFirst().joined(separator: " ")) else { throw usage(of: verb) }
      return .press(input: try board.input(name).name, duration)
    case ("set", let name?, nil) where rest == ["on"] || rest == ["off"]:
      return .set(input: try board.input(name).name, isOn: rest == ["on"])
    case ("send", let name?, let bytes?) where rest.isEmpty:
      return .send(port: try board.port(name).name, bytes)
    case ("plug", let name?, nil) where rest.isEmpty, ("unplug", let name?, nil) where rest.isEmpty:
      return .plug(port: try board.port(name).name, verb == "plug")
    case ("release", let name?, nil) where rest.isEmpty:
      return .release(try board.holdable(name))
    case ("fault", let name?, nil) where rest == ["on"] || rest == ["off"]:
      return .fault(try board.runningWorld().fault(named: name), isOn: rest == ["on"])
    case ("clock", let first?, nil) where first.hasPrefix("+") || first.hasPrefix("-"):
      guard let jump = Duration(written: words.joined(separator: " ").dropFirst()) else { throw usage(of: verb) }
      return .jumpClock(by: first.hasPrefix("-") ? .zero - jump : jump)
    case ("cut", let what?, nil) where what.lowercased() == "power" && (rest.isEmpty || rest.first == "for"):
      let length = rest.isEmpty ? Script.usualPowerCut : Duration(written: rest.dropFirst().joined(separator: " "))
      guard let length else { throw usage(of: verb) }
      return .cutPower(for: length)
    case ("hangup", nil, nil):
      return .hangUp
    case ("end", nil, nil):
      return .end
    default:
      throw usage(of: verb)
    }
  }

  /// Nil for a line that is about an input. If a control has an input's name, only a value in quotes is the control's.
  private func controlAction(_ verb: String, _ words: [String], _ quoted: [UInt8]?) throws -> Script.Action? {
    guard verb == "set" || (verb == "press" && words.count == 1), let name = words.first, let controls,
      !controls.specs.isEmpty
    else { return nil }
    let value: String = words.dropFirst().joined(separator: " ")
    let isForInput: Bool = quoted == nil && (verb == "press" || ["on", "off"].contains(value.lowercased()))
    let input: Result<SimulatedBoard.Pin, any Error> = Result { try board.input(name) }
    let control: Result<Int, any Error> = Result { try controls.index(named: name) }
    let isSettable: Bool = (try? control.get()).map { controls.specs[$0].isSettable } ?? false
    if !isSettable, let port = try? board.port(name), let quantity = port.part?.chip.quantities.first {
      throw problem("'\(port.name)' is a sensor; to set what it reads, write send \(port.name) \"\(quantity.name) 20\"")
    }
    switch (input, control) {
    case (.success, _) where isForInput || !isSettable: return nil
    case (.failure(let noInput), .failure(let noControl)) where isForInput:
      throw problem("\(noInput). Also, \(noControl)")
    default: break
    }
    let spec: ControlSpec = controls.specs[try control.get()]
    guard quoted == nil || value.isEmpty, verb == "set" || spec.kind == .button else { throw usage(of: "set") }
    _ = try spec.value(from: quoted ?? Array(value.utf8))
    return .setControl(spec.name, quoted.map { String(decoding: $0, as: UTF8.self) } ?? value)
  }

  private func bytes(quotedIn text: Substring) throws -> [UInt8] {
    var (rest, bytes): (Substring.UTF8View.SubSequence, [UInt8]) = (text.utf8.dropFirst(), [])
    while let byte = rest.popFirst() {
      if byte == UInt8(ascii: "\"") {
        let tail = String(decoding: rest, as: UTF8.self).trimmed
        guard tail.isEmpty || tail.hasPrefix("#") else { throw problem("there is more after the closing quote") }
        return bytes
      }
      bytes.append(byte == UInt8(ascii: "\\") ? try escape(from: &rest) : byte)
    }
    throw problem("the closing quote is missing")
  }

  private func escape(from rest: inout Substring.UTF8View.SubSequence) throws -> UInt8 {
    let simple: [Unicode.Scalar: UInt8] = ["n": 0x0A, "r": 0x0D, "t": 0x09, "0": 0, "\"": 0x22, "\\": 0x5C]
    let letter = Unicode.Scalar(rest.popFirst() ?? 0)
    if let byte = simple[letter] { return byte }
    let digits = String(decoding: rest.prefix(2), as: UTF8.self)
    guard letter == "x", digits.count == 2, digits.allSatisfy(\.isHexDigit), let byte = UInt8(digits, radix: 16) else {
      throw Fault(.other, #"unknown escape; use \n, \r, \t, \0, \", \\ or \xHH"#)
    }
    rest = rest.dropFirst(2)
    return byte
  }

  private func usage(of verb: String) -> Fault {
    let forms: [String: String] = [
      "press": "press INPUT, or press INPUT for 2s",
      "set": "set INPUT on, or set INPUT off" + (controls?.specs.isEmpty == false ? ", or set CONTROL VALUE" : ""),
      "send": #"send PORT "text\n""#, "plug": "plug PORT", "unplug": "unplug PORT",
      "release": "release INPUT, or release PART", "fault": "fault NAME on, or fault NAME off",
      "clock": "clock +1h, or clock -1h", "cut": "cut power, or cut power for 10s",
    ]
    return Fault(.other, "write \(forms[verb] ?? "\(verb) with nothing after it")")
  }

  private func problem(_ text: String) -> Fault { Fault(.other, text.printable) }
}
