import SprocketCore

/// A kind of board: how to recognise it, and what is on its headers. `docs/board-files.md` has the format.
public struct BoardDescription: Sendable {
  /// One pin of a header.
  public struct Pin: Sendable {
    package enum Kind: String, Sendable { case gpio, power, ground, other }

    package let header: String
    package let number: Int
    package var kind: Kind = .gpio
    /// The first is the one that is shown.
    package var names: [String] = []
    /// Its chip is a key of the description's `chips`.
    var line: LineAddress?
    package var function: String?
    package var fixedBias: Bias?
    /// Why using it may not be wise.
    package var caution: String?

    /// Its header and its number, such as "J8:11".
    public var position: String { "\(header):\(number)" }
    /// Its position and its name, for a message.
    public var title: String { position + (names.first.map { " (\($0))" } ?? "") }
  }

  package struct UART: Equatable, Sendable {
    package let name: String
    /// Its name in the device tree or in sysfs, by which it is found.
    package let controller: String?
    /// The path that it usually has.
    package let device: String?
    package let tx: String
    package let rx: String
    package let hasParity: Bool
    /// What it takes to turn it on, in words and as lines of `config.txt`.
    package let setup: String?
    package let config: [String]
  }

  /// The name of its file, without the ending.
  public internal(set) var name: String
  package var title: String = ""
  /// Any one of these in the device tree identifies the board.
  package var compatible: [String] = []
  package var sources: [String] = []
  package var unverified: [String] = []
  /// What has been tried on it, and how. Nil if it is only described.
  package var hasRun: String?
  /// The systems for it that a package installs on.
  package var systems: String?
  /// The sections of `config.txt` that it reads, its family's first. None for a board that has no such file.
  package var configFilters: [String] = []
  /// On other boards, where controllers are turned on, as a sentence.
  package var overlays: String?
  package var ignoresBias: Bool = false
  package var outputCaution: String?
  /// From the description's own word for a chip to its label or parent device.
  package var chips: [String: String] = [:]
  /// In the order of the headers, and by number.
  package var pins: [Pin] = []
  package var uarts: [UART] = []
  /// The names of the UARTs that can be routed to the header's usual serial pins. The default one comes first.
  package var headerUARTs: [String] = []
  /// By WiringPi's number, the position of the pin.
  var wiringPi: [Int: String] = [:]
  /// The controllers that reach its headers.
  public internal(set) var buses: [HeaderBus] = []
  /// Device paths that are not what they seem, and why.
  package var deviceCautions: [String: String] = [:]
  var indexOfName: [PinName: Int] = [:]

  package var headers: [String] { pins.filter { $0.number == 1 }.map(\.header) }

  /// What a wiring file's `uart` may say.
  package var uartNames: [String] { (headerUARTs.isEmpty ? [] : ["header"]) + uarts.map(\.name) }

  /// The line of a GPIO pin.
  public func address(of pin: Pin) -> LineAddress? {
    pin.line.flatMap { line in chips[line.chip].map { LineAddress(chip: $0, offset: line.offset) } }
  }

  /// The header pin that a line reaches.
  public func pin(at address: LineAddress) -> Pin? {
    pins.first { $0.line?.offset == address.offset && self.address(of: $0)?.chip.isSameName(as: address.chip) == true }
  }

  /// The pin that a name or a position means, however it is spelt.
  public func pin(named text: String) -> Pin? {
    indexOfName[PinName(text)].map { pins[$0] }
  }

  /// A name that several pins have, such as GND, means the first.
  mutating func indexNames() {
    let pairs = pins.indices.flatMap { index in spellings(of: pins[index]).map { (PinName($0), index) } }
    indexOfName = Dictionary(pairs) { first, _ in first }
  }

  func spellings(of pin: Pin) -> [String] {
    // With one header, a number needs only a word that says it is a physical one.
    let isOnlyHeader = pins.first?.header == pins.last?.header
    return pin.names + [pin.position] + (isOnlyHeader ? ["PIN\(pin.number)", "BOARD\(pin.number)"] : [])
  }
}

/// A pin's name without its punctuation, letter case and leading zeros, but with its numbers still apart: `P9_12`
/// and `p9.12` are one name, and `P912` is another.
struct PinName: Hashable, Sendable {
  private var parts: [[UInt8]] = []

  init(_ text: String) {
    var isInNumber = false
    for byte in text.uppercased().utf8 {
      let isDigit = (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(byte)
      defer { isInNumber = isDigit }
      guard !" \t_-.:".utf8.contains(byte) else { continue }
      if parts.isEmpty || isDigit != isInNumber || (!isDigit && endsInNumber) { parts.append([]) }
      if isDigit, parts[parts.count - 1] == [UInt8(ascii: "0")] { parts[parts.count - 1] = [] }
      parts[parts.count - 1].append(byte)
    }
  }

  private var endsInNumber: Bool {
    parts.last?.last.map { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) } ?? false
  }
}

extension BoardDescription {
  /// The title as it stands in a sentence.
  public var titleWithArticle: String {
    let word = title.prefix { $0 != " " }.lowercased()
    if ["a", "an", "the"].contains(word) { return title }
    return (word == "nvidia" || word.first.map("aeio".contains) == true ? "an " : "a ") + title
  }
}
