import Sprocket
import SprocketJSON
import SprocketRecording

// How things stood after one row.
extension Timeline {
  struct State {
    var frame: JSON = .null
    var values: Values = Values()

    subscript(key: Series.Key) -> JSON? {
      switch key {
      case .frame(let path): frame.value(at: path)
      case .value(let source, let name): values[source][name]
      }
    }
  }

  /// The state before a row and after it, worked out from the snapshot before.
  /// Where the recorder did not take the frame, `after` has the last that it did.
  func states(atRow row: Int) throws -> (before: State, after: State, isKnown: Bool) {
    let own = try mark(ofRow: row)
    let start = index.withLock { index in
      index.snapshots[index.snapshots.countAtStart { $0.offset <= own.offset } - 1].offset
    }
    var (state, before, isKnown) = (State(), State(), true)
    try read(start..<end(ofRow: row)) { entry, position in
      if position == own.offset { before = state }
      switch entry {
      case .snapshot(_, _, let frame, _, let values) where position <= own.offset || !isKnown:
        (state, isKnown) = (State(frame: frame, values: values), true)
      case .step(let step):
        try state.frame.apply(step.changes ?? [])
        isKnown = step.changes != nil
      // Stop at the first later values, because the world may record days of them before the next row.
      case .values(let time, _) where position > own.offset && time > own.time: return !isKnown
      case .values(_, let changes): state.values.apply(changes)
      case .gap: isKnown = false
      default: break
      }
      return true
    }
    return (start == own.offset ? state : before, state, isKnown)
  }

  func moment(atRow row: Int, plotted: [Series.Key]) throws -> JSON {
    let (mark, (before, after, isKnown)) = (try mark(ofRow: row), try states(atRow: row))
    let event: JSON? = if case .step(let step) = try entry(at: mark.offset) { step.event } else { nil }
    return JSON([
      "time": seconds(mark.time), "isKnown": .bool(isKnown), "frame": .string(after.frame.description),
      "event": event.map { .string($0.description) }, "fields": .array(fields(from: before, to: after)),
      "plotted": .array(plotted.map { shown(after[$0], of: $0) }), "traffic": .array(try traffic(upToRow: row)),
    ])
  }
}
