import SprocketCore

/// Writes a recording's pins as a value change dump, in microseconds from its start.
package struct VCDExport {
  private struct Change {
    let tick: Int64
    let pin: Int
    let level: Character
  }

  /// An input's line comes when the loop gets to it, after lines with later times. So this many changes are held back
  /// and sorted.
  private static let window: Int = 1 << 14

  private var reader: RecordingReader
  private let write: (String) throws -> Void
  private let names: [String]
  private var levels: [(level: Character, tick: Int64)]
  private var waiting: [Change] = []
  private var writtenTick: Int64 = -1

  package init(_ reader: RecordingReader, to write: @escaping (String) throws -> Void) {
    self.reader = reader
    self.write = write
    names = reader.header.inputs + reader.header.outputs
    levels = names.map { _ in ("?", -1) }
  }

  /// Returns whether the recording was whole.
  package mutating func run() throws -> Bool {
    guard !names.isEmpty else { throw Fault(.other, "\(reader.name): it has no pins, so there is nothing to export") }
    var used: Set<String> = []
    let variables = names.indices.map { pin in
      var name = Self.identifier(names[pin])
      while !used.insert(name).inserted { name += "_\(pin + 1)" }
      return "$var wire 1 \(Self.code(pin)) \(name) $end\n"
    }
    try write(
      "$timescale 1 us $end\n$scope module \(Self.identifier(reader.header.app)) $end\n\(variables.joined())"
        + "$upscope $end\n$enddefinitions $end\n")
    var start: Instant?
    var last: Int64 = 0
    while let entry = try reader.next() {
      if case .header = entry { continue }
      start = start ?? entry.time
      let tick = max(entry.time.nanoseconds - (start?.nanoseconds ?? 0), 0) / 1000
      switch entry {
      case .pin(let name, _, let isOn): change(name, to: isOn ? "1" : "0", at: tick, isEdge: true)
      case .snapshot(_, _, _, let pins, _):
        for name in names { change(name, to: pins[name].map { $0 ? "1" : "0" } ?? "x", at: tick) }
      case .gap: for name in names { change(name, to: "x", at: last) }
      default: break
      }
      last = max(last, tick)
      if waiting.count >= 2 * Self.window { try flush(keeping: Self.window) }
    }
    try flush(keeping: 0)
    // A reader ends at the last time, and would not show a change that came right then.
    try write("#\(max(last, writtenTick) + 1)\n")
    return !reader.isCut
  }

  /// Changes of one pin get a tick each, so that none hides another. A pin that reports one direction only shows each
  /// edge as a pulse.
  private mutating func change(_ name: String, to level: Character, at tick: Int64, isEdge: Bool = false) {
    guard let pin = names.firstIndex(of: name) else { return }
    if isEdge, levels[pin].level == level { change(name, to: level == "1" ? "0" : "1", at: tick - 1) }
    guard levels[pin].level != level else { return }
    levels[pin] = (level, max(tick, levels[pin].tick + 1, writtenTick))
    waiting.append(Change(tick: levels[pin].tick, pin: pin, level: level))
  }

  private mutating func flush(keeping count: Int) throws {
    waiting.sort { $0.tick < $1.tick }
    var text = ""
    for change in waiting.dropLast(count) {
      if change.tick > writtenTick { text += "#\(change.tick)\n" }
      writtenTick = max(writtenTick, change.tick)
      text += "\(change.level)\(Self.code(change.pin))\n"
    }
    waiting.removeFirst(max(waiting.count - count, 0))
    try write(text)
  }

  private static func code(_ pin: Int) -> String { "p" + String(pin, radix: 36) }

  /// VCD is ASCII, so a letter of another script is written as its number.
  private static func identifier(_ name: String) -> String {
    let parts = name.unicodeScalars.map { scalar in
      guard scalar.isASCII else { return "u" + scalar.value.padded(to: 4, radix: 16) }
      return Character(scalar).isLetter || Character(scalar).isNumber || scalar == "-" ? String(scalar) : "_"
    }
    return name.isEmpty ? "_" : parts.joined()
  }
}
