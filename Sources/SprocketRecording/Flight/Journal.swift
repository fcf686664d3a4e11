import SprocketCore
import SprocketLinux
import Synchronization

/// The flight recorder's records, in a mapped file that is divided into parts. A new part takes the place of the oldest.
///
/// A record counts only once its part's length includes it, so a process that is killed at any instruction leaves whole
/// records. `docs/recording-format.md` has the format.
struct Journal {
  enum Kind: UInt8 {
    /// The first of a part, with the number of the last step before it.
    case opening = 1
    /// A pin's level and a control's value as a part opens, which are no changes.
    case level, value
    /// When the event occurred, and then the event packed, as JSON, or not at all. The index is the wire's plus one.
    case packedStep, jsonStep, bareStep
    case pin, control
    /// How many bytes, and then the bytes unless they are left out.
    case received, sent
    case news, exit, fault
  }

  struct Head: BitwiseCopyable {
    let nanoseconds: Int64
    /// Of what follows the head.
    var length: UInt32 = 0
    /// Of the wire, the device or the control.
    let index: UInt16
    let kind: UInt8
    /// A pin's level. In a bare step, 1 if the event should have been recorded and could not be.
    let detail: UInt8

    var isStep: Bool { (Kind.packedStep.rawValue...Kind.bareStep.rawValue).contains(kind) }

    init(_ kind: Kind, index: Int = 0, detail: UInt8 = 0, at time: Instant) {
      (nanoseconds, self.index) = (time.nanoseconds, UInt16(truncatingIfNeeded: index))
      (self.kind, self.detail) = (kind.rawValue, detail)
    }
  }

  /// The 64-bit words at the start of the file. Two more follow for each part: its number plus one, and its length.
  enum Word: Int {
    case finishedStep, signal, signalTime, hasStopped, firstOfParts
  }

  static var wordBytes: Int { 256 }
  static var headBytes: Int { 16 }
  static var partCount: Int { 8 }
  /// Seven full parts are always there. They hold at least what 4 MiB of JSON lines would.
  static var partBytes: Int { 576 << 10 }
  /// A part also ends at this weight, which bounds the time that saving takes and the size of the saved file. A step
  /// weighs three and any other record one, much as their lines of JSON do.
  static var weightPerPart: Int { 21_000 }
  static var recordBytesLimit: Int { partBytes / 2 }
  /// Memory is taken in pieces of this size, so an app with short events never uses all of it.
  private static var pieceBytes: Int { 64 << 10 }

  let file: MappedFile
  /// The current part, counted from the start of the run.
  private(set) var part: Int = -1
  private let words: UnsafeMutablePointer<Int>
  private var start: UnsafeMutableRawPointer
  private var length: UnsafeMutablePointer<Int>
  private var capacity: Int = 0
  private var weightLeft: Int = 0
  private var openingLength: Int = 0
  private var reserved: [Int] = Array(repeating: 0, count: Self.partCount)

  /// It takes no record until `openPart`.
  init(path: String) throws(Errno) {
    file = try MappedFile(creating: path, size: Self.offset(ofPlace: Self.partCount))
    try file.reserve(0..<Self.wordBytes)
    words = file.address.bindMemory(to: Int.self, capacity: Self.wordBytes / 8)
    (start, length) = (file.address + Self.wordBytes, words + Word.firstOfParts.rawValue + 1)
  }

  static func offset(ofPlace place: Int) -> Int { wordBytes + place * partBytes }

  @inline(__always) func set(_ word: Word, to value: Int) {
    words[word.rawValue] = value
  }

  /// Adds a record, if there is room.
  /// - Parameter fill: Writes what follows the head, or returns false to withdraw the record.
  @inline(__always) mutating func append(_ head: Head, fill: (inout PackedWriter) -> Bool) -> Outcome {
    let (used, record) = (length.pointee, start + length.pointee)
    assert(MemoryLayout<Head>.size == Self.headBytes && used <= capacity && capacity <= Self.partBytes)
    var writer = PackedWriter(record + Self.headBytes, capacity: capacity &- used &- Self.headBytes)
    guard fill(&writer) else { return .withdrawn }
    guard !writer.hasOverflowed, weightLeft > 0 else { return .needs(bytes: Self.headBytes &+ writer.count) }
    var head = head
    head.length = UInt32(truncatingIfNeeded: writer.count)
    record.storeBytes(of: head, as: Head.self)
    weightLeft &-= head.isStep ? 3 : 1
    atomicMemoryFence(ordering: .releasing)
    length.pointee = used &+ Self.headBytes &+ writer.count
    return .added
  }

  enum Outcome {
    case added, withdrawn
    case needs(bytes: Int)
  }

  /// Makes room for a record in the current part, or returns false if the part is full.
  mutating func grow(by bytes: Int) throws(Errno) -> Bool {
    let (place, needed) = (part % Self.partCount, length.pointee + bytes)
    guard weightLeft > 0, needed <= Self.partBytes else { return false }
    let (size, offset) = (
      (needed + Self.pieceBytes - 1) / Self.pieceBytes * Self.pieceBytes, Self.offset(ofPlace: place)
    )
    try file.reserve(offset + reserved[place]..<offset + size)
    (reserved[place], capacity) = (size, size)
    return true
  }

  mutating func openPart() {
    part += 1
    let place = part % Self.partCount
    let number = words + Word.firstOfParts.rawValue + 2 * place
    (start, length) = (file.address + Self.offset(ofPlace: place), number + 1)
    (capacity, weightLeft) = (reserved[place], Self.weightPerPart)
    // The old records must be gone before the part has its new number, and before any is written over.
    length.pointee = 0
    atomicMemoryFence(ordering: .releasing)
    number.pointee = part + 1
    atomicMemoryFence(ordering: .releasing)
  }

  mutating func endOpening() {
    openingLength = length.pointee
  }

  /// Whether the part holds more than its opening, so that a new one would have more room.
  var hasEvents: Bool { length.pointee > openingLength }

  /// Takes no more records, so that none follows one that was lost.
  mutating func stop() {
    weightLeft = 0
    set(.hasStopped, to: 1)
  }

  /// Notes the signal that is ending the process. Any thread may call it, and it does not allocate.
  static func note(signal: Int32, in file: MappedFile) {
    let words = file.address.assumingMemoryBound(to: Int.self)
    words[Word.signalTime.rawValue] = Int(Instant.monotonic.nanoseconds)
    words[Word.signal.rawValue] = Int(signal)
  }
}
