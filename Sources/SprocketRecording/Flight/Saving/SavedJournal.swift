import SprocketCore
import SprocketLinux

/// The records that a run left in its journal, oldest first.
struct SavedJournal {
  struct Record {
    let kind: Journal.Kind
    let time: Instant
    let index: Int
    let detail: Int
    var body: PackedReader

    var isPartOfOpening: Bool { [.opening, .level, .value].contains(kind) }
  }

  /// The last step whose reducer and render returned.
  let finishedStep: Int
  let signal: (number: Int, time: Instant)?
  /// Whether the recorder stopped before the run ended.
  let hasStopped: Bool
  private(set) var parts: [Int] = []
  private(set) var records: [Record] = []
  /// Whether the records end early, at one that makes no sense.
  private(set) var isDamaged: Bool = false

  init(path: String) throws {
    let file = try File(reading: path)
    var head = PackedReader(try file.read(upTo: Journal.wordBytes, at: 0)[...])
    let words = try (0..<Journal.wordBytes / 8).map { _ in try head.natural() }
    func word(_ word: Journal.Word, plus offset: Int = 0) -> Int { words[word.rawValue + offset] }
    finishedStep = word(.finishedStep)
    signal = word(.signal) == 0 ? nil : (word(.signal), Instant(nanoseconds: Int64(word(.signalTime))))
    hasStopped = word(.hasStopped) != 0

    let places = (0..<Journal.partCount).map {
      (place: $0, part: word(.firstOfParts, plus: 2 * $0) - 1, length: word(.firstOfParts, plus: 2 * $0 + 1))
    }
    for (place, part, length) in places.filter({ $0.length > 0 }).sorted(by: { $0.part < $1.part }) where !isDamaged {
      parts.append(part)
      let bytes = try file.read(upTo: min(length, Journal.partBytes), at: Journal.offset(ofPlace: place))
      var reader = PackedReader(bytes[...])
      do { while !reader.rest.isEmpty { records.append(try Self.record(from: &reader)) } } catch { isDamaged = true }
      if bytes.count < length { isDamaged = true }
    }
  }

  private static func record(from reader: inout PackedReader) throws -> Record {
    let (time, length) = (try reader.instant(), try reader.integer(UInt32.self))
    let (index, kind) = (try reader.integer(UInt16.self), try reader.integer(UInt8.self))
    guard let kind = Journal.Kind(rawValue: UInt8(kind)) else { throw PackedReader.Damage() }
    let detail = try reader.integer(UInt8.self)
    return Record(kind: kind, time: time, index: index, detail: detail, body: PackedReader(try reader.bytes(length)))
  }
}
