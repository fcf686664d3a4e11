import SprocketCore
import SprocketLinux

/// The folder on the disk where flight recordings are saved.
package struct CrashArchive {
  /// The first crashes are kept as well as the last, since in a run of them the first is the one that explains it.
  private static let keptAtEachEnd: Int = 4
  /// Once the archive is full, a service that keeps crashing writes to the card no more often than this.
  private static let restInSeconds: Int64 = 600

  private let folder: String
  private let eventType: ErasedType
  private let recompute: (FlightFolder, _ path: String) -> Bool

  /// - Parameter recompute: Writes a recording to a new file with its frames worked out, and says whether it could.
  package init(
    in stateFolder: String, eventType: ErasedType, recompute: @escaping (FlightFolder, _ path: String) -> Bool
  ) {
    (folder, self.eventType, self.recompute) = ("\(stateFolder)/crashes", eventType, recompute)
  }

  /// Moves the recording that a run left in memory to the disk, and returns its path. Nil if the run left none.
  package func save(_ flight: FlightFolder, unixSeconds: Int64) throws -> String? {
    guard ([flight.manifest] + flight.earlierFiles).contains(where: Paths.isFile) else { return nil }
    do {
      try Paths.makeFolders(folder, mode: 0o700)
      // Two instances of an app share the archive.
      let lock = try File(reading: folder)
      while !lock.lock() { sleepThread(for: .milliseconds(20)) }
      let path = try add(flight, unixSeconds: unixSeconds)
      try lock.sync()
      flight.discard()
      return path
    } catch {
      throw Fault(.other, "the flight recording is not saved in \(folder): \(error)")
    }
  }

  private func add(_ flight: FlightFolder, unixSeconds: Int64) throws -> String {
    let numbers = Paths.entries(of: folder).compactMap(Self.number).sorted()
    func path(_ number: Int) -> String { "\(folder)/crash-\(number.padded(to: 4)).jsonl" }
    if numbers.count >= 2 * Self.keptAtEachEnd, let last = numbers.last.flatMap({ Paths.status(of: path($0)) }),
      (0..<Self.restInSeconds).contains(unixSeconds - Int64(last.st_mtim.tv_sec))
    {
      flight.discard()
      throw Fault(
        .other, "it has \(numbers.count) already, and the last is under ten minutes old; remove some to make room")
    }

    let (draft, target) = ("\(folder)/new", path((numbers.last ?? 0) + 1))
    // On a full disk, a part that was written would take the room that stored state needs.
    defer { Paths.remove(draft) }
    Paths.remove(draft)
    try write(flight, to: draft)
    try File(reading: draft).sync()
    try Paths.rename(draft, to: target)
    for number in numbers.dropFirst(Self.keptAtEachEnd).dropLast(Self.keptAtEachEnd - 1) { Paths.remove(path(number)) }
    return target
  }

  private func write(_ flight: FlightFolder, to path: String) throws {
    guard Paths.isFile(flight.manifest) else {
      let file = try File(replacing: path)
      for part in flight.earlierFiles where Paths.isFile(part) {
        try file.write(File(reading: part).readAll(limit: .max))
      }
      return
    }
    if recompute(flight, path) { return }
    // If an event's `encode(to:)` traps, that must not stop the app from ever starting again.
    let hasCrashedSaving = Paths.isFile(flight.savingMark)
    _ = try? File(replacing: flight.savingMark)
    defer { Paths.remove(flight.savingMark) }
    let file = try File(replacing: path)
    try FlightRecording(in: flight, eventType: hasCrashedSaving ? nil : eventType).write(recomputing: nil) {
      try file.write($0)
    }
  }

  private static func number(of name: String) -> Int? {
    name.hasPrefix("crash-") && name.hasSuffix(".jsonl") ? Int32(name.dropFirst(6).dropLast(6)).map(Int.init) : nil
  }
}
