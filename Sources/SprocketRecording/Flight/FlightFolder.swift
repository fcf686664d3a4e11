import SprocketCore
import SprocketJSON
import SprocketLinux

/// The files of a flight recording, in a run's folder in memory.
package struct FlightFolder: Sendable {
  /// What the records refer to. It is written last, so a folder that has it has the rest.
  struct Manifest: Codable {
    static let currentFormat: Int = 1

    var format: Int = currentFormat
    /// Which build of the app made the recording.
    let program: String?
    let catalogue: Catalogue
    let eventSignatures: [String]
  }

  package let runFolder: String

  package init(in runFolder: String) {
    self.runFolder = runFolder
  }

  var path: String { "\(runFolder)/flight" }
  var records: String { "\(path)/records" }
  var header: String { "\(path)/header.jsonl" }
  var manifest: String { "\(path)/manifest.json" }
  /// Is there while a process turns the events into JSON, so that the next one knows if that crashed it.
  var savingMark: String { "\(path)/saving" }
  /// What Sprocket 0.1.0 leaves, which is a recording already. An upgrade can find it.
  var earlierFiles: [String] { ["\(runFolder)/flight.older.jsonl", "\(runFolder)/flight.jsonl"] }

  func frames(ofPart part: Int) -> String { "\(path)/frames-\(part).jsonl" }

  /// The app whose recording is here, if there is one.
  package var app: String? {
    ([header] + earlierFiles).lazy.compactMap { try? RecordingReader(path: $0).header.app }.first
  }

  package func discard() {
    Paths.remove(manifest)
    for file in Paths.entries(of: path).map({ "\(path)/\($0)" }) + earlierFiles + [path] { Paths.remove(file) }
  }
}
