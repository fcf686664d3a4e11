import SprocketJSON
import SprocketLinux

/// The frames that a `FrameLog` left, read in the order of their steps.
struct SavedFrames {
  private var paths: ArraySlice<String>
  private var lines: LineReader?
  /// The next frame that is known, with the step that it follows and the length of its last whole form.
  private(set) var next: (number: Int, frame: JSON, bytes: Int)?
  /// Why the recorder could not keep a frame, if it said.
  private(set) var problem: String?

  init(paths: [String]) {
    self.paths = paths[...]
    advance()
  }

  /// The frame after a step, if it was kept. Ask in rising order.
  mutating func frame(after number: Int) -> JSON? {
    while let next, next.number < number { advance() }
    return next?.number == number ? next?.frame : nil
  }

  private mutating func advance() {
    var last = next.take()
    while let line = nextLine() {
      let json = try? JSON(parsing: line)
      problem = json?["problem"]?.string ?? problem
      if let number = json?["n"]?.integer, let frame = json?["frame"] {
        next = (number, frame, line.count)
        return
      }
      if let number = json?["n"]?.integer, let changes = json?["changes"]?.elements?.compactMap(JSON.Change.init),
        (try? last?.frame.apply(changes)) != nil
      {
        next = last.map { (number, $0.frame, $0.bytes) }
        return
      }
      // Later changes would count from a frame that is not known.
      last = nil
    }
  }

  private mutating func nextLine() -> [UInt8]? {
    while true {
      if let line = try? lines?.next() { return line.bytes }
      guard let path = paths.popFirst() else { return nil }
      lines = (try? File(reading: path)).map { file in LineReader { try file.read(upTo: 1 << 16) } }
    }
  }
}
