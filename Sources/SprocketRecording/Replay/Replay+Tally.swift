extension Replay {
  /// What a replay did. Its description is the report for one that found no difference.
  package struct Tally: CustomStringConvertible {
    package internal(set) var checked: Int = 0
    package internal(set) var reduced: Int = 0
    var missed: Int = 0
    var unchecked: Int = 0
    var ending: Entry.Ending?
    var cutLine: Int?
    var reducedLast: Bool = false
    var hasEvents: Bool = false
    /// The first events that the file has no line for, though no gap was recorded there.
    var firstRemoved: ClosedRange<Int>?
    var omissions: [String] = []

    /// Whether the replay showed anything. Getting through the event that once crashed the reducer counts.
    package var isConclusive: Bool { checked > 0 || survivedCrash }

    /// Whether the app crashed in the recording, and here got through the last event.
    package var survivedCrash: Bool { endedInCrash && reducedLast }
    /// Whether the app crashed in the recording, at or after an event that could not be replayed.
    package var lacksCrash: Bool { endedInCrash && !reducedLast }

    private var endedInCrash: Bool { if case .signal = ending { true } else { false } }

    package var description: String {
      let notes: [String?] = [
        headline,
        removal,
        unchecked == 0 ? nil : "\(unchecked) steps could not be checked: the recording lacks their frame or its cause",
        missed == 0 ? nil : "\(missed) events are missing from the recording, which the replay skipped",
        cutLine.map { "the file is cut off in line \($0), and was replayed up to there" },
        ending.map { "in the recording, \($0)" }
          ?? "the recording has no 'end' line: the app was killed or is still running, or the rest of the file is missing",
        survivedCrash
          ? "here it did not: the cause is mended, or lies in a driver or an effect, which a replay leaves out" : nil,
        lacksCrash && hasEvents
          ? "the recording lacks the last event, so this says nothing of that; is its wire redacted?" : nil,
      ]
      return (notes.compactMap { $0 } + omissions).joined(separator: "\n")
    }

    private var headline: String {
      switch (isConclusive, hasEvents) {
      case (true, true): "\(reduced) events replayed, and no frame differs"
      case (true, false): "the recording has no event, so only the first render was repeated"
      case (false, true): "nothing was checked: the recording has no frame after any event that can be replayed"
      case (false, false): "nothing was checked: the recording has no event"
      }
    }

    var removal: String? {
      firstRemoved.map {
        let events = $0.count == 1 ? "event \($0.lowerBound)" : "events \($0.lowerBound) to \($0.upperBound)"
        return "the file has no line for \(events); has it been edited?"
      }
    }
  }
}
