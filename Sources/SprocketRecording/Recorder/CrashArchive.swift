import SprocketCore
import SprocketLinux

/// Moves the flight recording that a crashed run left in memory onto the disk.
package enum CrashArchive {
  /// The first crashes are kept as well as the last, since in a run of them the first is the one that explains it.
  private static let keptAtEachEnd: Int = 4
  /// Once the archive is full, a service that keeps crashing writes to the card no more often than this.
  private static let restInSeconds: Int64 = 600

  /// Returns where the recording now is, if there was one and it was kept.
  package static func save(from runFolder: String, to stateFolder: String, unixSeconds: Int64) throws -> String? {
    let (older, newer) = FlightSink.paths(in: runFolder)
    let parts = [older, newer].compactMap { try? File(reading: $0) }
    guard !parts.isEmpty else { return nil }

    let folder = "\(stateFolder)/crashes"
    let numbers = Paths.entries(of: folder).compactMap(number).sorted()
    func path(_ number: Int) -> String { "\(folder)/crash-\(number.padded(to: 4)).jsonl" }
    if numbers.count >= 2 * keptAtEachEnd, let last = numbers.last.flatMap({ Paths.status(of: path($0)) }),
      (0..<restInSeconds).contains(unixSeconds - Int64(last.st_mtim.tv_sec))
    {
      FlightSink(in: runFolder).discard()
      return nil
    }

    let target = path((numbers.last ?? 0) + 1)
    do {
      try Paths.makeFolders(folder, mode: 0o700)
      let file = try File(replacing: "\(folder)/new")
      for part in parts { try file.write(part.readAll(limit: .max)) }
      try file.sync()
      try Paths.rename("\(folder)/new", to: target)
      try File(reading: folder).sync()
    } catch {
      // On a full disk, the part that was written would take the room that stored state needs.
      Paths.remove("\(folder)/new")
      throw Fault(.other, "cannot save the flight recording as \(target): \(error)")
    }
    FlightSink(in: runFolder).discard()
    for number in numbers.dropFirst(keptAtEachEnd).dropLast(keptAtEachEnd - 1) { Paths.remove(path(number)) }
    return target
  }

  private static func number(of name: String) -> Int? {
    name.hasPrefix("crash-") && name.hasSuffix(".jsonl") ? Int32(name.dropFirst(6).dropLast(6)).map(Int.init) : nil
  }
}
