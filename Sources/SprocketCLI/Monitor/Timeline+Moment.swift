import Sprocket
import SprocketJSON
import SprocketRecording

// How things stood after one row.
extension Timeline {
  private static let fieldLimit: Int = 500

  /// The frame before a row and after it, worked out from the snapshot before.
  /// `after` is nil where the recorder did not take it.
  func frames(atRow row: Int) throws -> (before: JSON, after: JSON?) {
    let offset = try mark(ofRow: row).offset
    let start = index.withLock { index in
      index.snapshots[index.snapshots.countAtStart { $0.offset <= offset } - 1].offset
    }
    var (frame, before, isKnown): (JSON, JSON, Bool) = (.null, .null, true)
    try read(start..<end(ofRow: row)) { entry, position in
      if position == offset { before = frame }
      switch entry {
      case .snapshot(_, _, let json, _) where position <= offset || !isKnown: (frame, isKnown) = (json, true)
      case .step(let step):
        try frame.apply(step.changes ?? [])
        isKnown = step.changes != nil
      case .gap: isKnown = false
      default: break
      }
      return true
    }
    return (start == offset ? frame : before, isKnown ? frame : nil)
  }

  func moment(atRow row: Int, plotted: [Series.Key]) throws -> JSON {
    let (mark, (before, after)) = (try mark(ofRow: row), try frames(atRow: row))
    let event: JSON? = if case .step(let step) = try entry(at: mark.offset) { step.event } else { nil }
    let frame = after ?? before
    return JSON([
      "time": seconds(mark.time), "isKnown": .bool(after != nil), "frame": .string(frame.description),
      "event": event.map { .string($0.description) }, "fields": .array(Self.fields(from: before, to: frame)),
      "plotted": .array(plotted.map { Self.shown(frame.value(at: $0.path)) }),
      "traffic": .array(try traffic(upToRow: row)),
    ])
  }

  /// In a large frame, the fields that changed come first.
  private static func fields(from before: JSON, to after: JSON) -> [JSON] {
    func named(_ json: JSON) -> [(name: String, path: [JSON], value: JSON)] {
      json.leaves.map { (JSON.title(of: $0), $0, $1) }
    }
    let (old, new) = (named(before), named(after))
    let (was, now) = (
      Dictionary(old.map { ($0.name, $0.value) }) { $1 }, Dictionary(new.map { ($0.name, $0.value) }) { $1 }
    )
    var fields = new + old.filter { now[$0.name] == nil }
    if fields.count > fieldLimit {
      fields = fields.filter { was[$0.name] != now[$0.name] } + fields.filter { was[$0.name] == now[$0.name] }
    }
    return fields.prefix(fieldLimit).map { name, path, value in
      JSON([
        "path": .string(name), "value": shown(now[name]), "was": was[name] == now[name] ? nil : shown(was[name]),
        "plot": value.height.map { _ in .string(Series.Key(part: "frame", path: path).json.description) },
      ])
    }
  }

  private static func shown(_ value: JSON?) -> JSON { .string(String((value?.legible ?? "nil").prefix(400))) }
}
