extension JSON {
  /// The most arrays and objects that may lie within one another. Deeper text could overflow the stack.
  package static let depthLimit: Int = 128

  /// Reads one value, which may have a byte-order mark before it and white space around it.
  package init(parsing bytes: [UInt8]) throws(JSONError) {
    try self.init(parsing: bytes, valueLimit: .max)
  }

  package init(parsing bytes: [UInt8], valueLimit: Int) throws(JSONError) {
    var parser = Parser(bytes: bytes, index: bytes.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0, valueLimit: valueLimit)
    self = try parser.value(depth: 0)
    parser.skipSpace()
    guard parser.next == nil else { throw parser.expected("the end") }
  }
}

private struct Parser {
  let bytes: [UInt8]
  var index: Int
  let valueLimit: Int
  var valueCount: Int = 0

  var next: UInt8? { index < bytes.count ? bytes[index] : nil }

  func expected(_ what: String) -> JSONError {
    JSONError(next == nil ? "it ends early, where \(what) should be" : "\(what) should be at byte \(index + 1)")
  }

  mutating func skipSpace() {
    while let byte = next, byte == 0x20 || byte == 0x0A || byte == 0x0D || byte == 0x09 { index += 1 }
  }

  mutating func value(depth: Int) throws(JSONError) -> JSON {
    guard depth <= JSON.depthLimit else { throw JSONError("it nests more than \(JSON.depthLimit) deep") }
    valueCount += 1
    guard valueCount <= valueLimit else { throw JSONError("it has over \(valueLimit) values", isOverLimit: true) }
    if takeToken("{") { return .object(try members(depth: depth)) }
    if takeToken("[") { return .array(try elements(depth: depth)) }
    if take("\"") { return .string(try restOfString()) }
    if take(word: "true") { return .bool(true) }
    if take(word: "false") { return .bool(false) }
    if take(word: "null") { return .null }
    return .number(try number())
  }

  private mutating func members(depth: Int) throws(JSONError) -> [JSON.Member] {
    var members: [JSON.Member] = []
    if takeToken("}") { return members }
    repeat {
      guard takeToken("\"") else { throw expected("a name in quotes") }
      let name = try restOfString()
      guard takeToken(":") else { throw expected("a colon") }
      members.append(JSON.Member(name, try value(depth: depth + 1)))
    } while takeToken(",")
    guard takeToken("}") else { throw expected("a comma or a closing brace") }
    return members
  }

  private mutating func elements(depth: Int) throws(JSONError) -> [JSON] {
    var elements: [JSON] = []
    if takeToken("]") { return elements }
    repeat { elements.append(try value(depth: depth + 1)) } while takeToken(",")
    guard takeToken("]") else { throw expected("a comma or a closing bracket") }
    return elements
  }

  private mutating func number() throws(JSONError) -> String {
    let start = index
    _ = take("-")
    guard take("0") || takeDigits() else { throw expected("a value") }
    if take("."), !takeDigits() { throw expected("a digit") }
    if take("e") || take("E") {
      _ = take("+") || take("-")
      guard takeDigits() else { throw expected("a digit") }
    }
    return String(decoding: bytes[start..<index], as: UTF8.self)
  }

  private mutating func restOfString() throws(JSONError) -> String {
    var text = ""
    while true {
      let start = index
      while let byte = next, byte >= 0x20, byte != 0x22, byte != 0x5C { index += 1 }
      text += String(decoding: bytes[start..<index], as: UTF8.self)
      if take("\"") { return text }
      guard take("\\") else { throw expected("a closing quote") }
      text.unicodeScalars.append(try escape())
    }
  }

  private mutating func escape() throws(JSONError) -> Unicode.Scalar {
    for (letter, meaning) in zip("\"\\/bfnrt".unicodeScalars, "\"\\/\u{8}\u{C}\n\r\t".unicodeScalars) where take(letter)
    {
      return meaning
    }
    var code = try codeUnit()
    if (0xD800..<0xDC00).contains(code), take("\\") {
      let low = try codeUnit()
      if (0xDC00..<0xE000).contains(low) { code = 0x10000 + (code - 0xD800) << 10 + (low - 0xDC00) }
    }
    guard let scalar = Unicode.Scalar(code) else { throw expected("the other half of a surrogate pair") }
    return scalar
  }

  private mutating func codeUnit() throws(JSONError) -> UInt32 {
    guard take("u"), index + 4 <= bytes.count, bytes[index] >= UInt8(ascii: "0"),
      let unit = UInt32(String(decoding: bytes[index..<index + 4], as: UTF8.self), radix: 16)
    else { throw expected("an escape") }
    index += 4
    return unit
  }

  private mutating func takeDigits() -> Bool {
    let start = index
    while let byte = next, byte >= UInt8(ascii: "0"), byte <= UInt8(ascii: "9") { index += 1 }
    return index > start
  }

  private mutating func takeToken(_ mark: Unicode.Scalar) -> Bool {
    skipSpace()
    return take(mark)
  }

  private mutating func take(_ mark: Unicode.Scalar) -> Bool {
    guard next == UInt8(ascii: mark) else { return false }
    index += 1
    return true
  }

  private mutating func take(word: String) -> Bool {
    guard next == word.utf8.first, bytes[index...].starts(with: word.utf8) else { return false }
    index += word.utf8.count
    return true
  }
}
