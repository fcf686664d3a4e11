/// When a ``Feedback`` starts and cancels its effect, and what it gives the effect as its input.
public struct Trigger<Frame, Event, Input> {
  /// What a trigger tells the effects. Only a keyed trigger uses a key other than zero.
  enum Order {
    case start(Input, key: Int = 0)
    case cancel(key: Int = 0)
  }

  typealias Watch = (Frame, Event?, DriverContext, _ order: (Order) -> Void) -> Void

  /// Each loop gets a watch of its own, since a watch remembers what it last saw.
  let makeWatch: () -> Watch

  /// Fires when a projection of the frame changes, and for the seed. Nil cancels.
  public static func change(of projection: @escaping (Frame) -> Input?) -> Trigger where Input: Equatable {
    transition(of: projection, restartsIf: differs)
  }

  /// Fires with the first value after nil, or the seed's. Later values do nothing, and nil cancels.
  public static func firstValue(of projection: @escaping (Frame) -> Input?) -> Trigger {
    transition(of: projection) { _, _ in false }
  }

  private static func transition(
    of projection: @escaping (Frame) -> Input?, restartsIf differs: @escaping (Input, Input) -> Bool
  ) -> Trigger {
    Trigger {
      var last: Input?
      return { frame, _, _, order in
        let value = projection(frame)
        switch (last, value) {
        case (nil, let new?): order(.start(new))
        case (let old?, let new?) where differs(old, new): order(.start(new))
        case (_?, nil): order(.cancel())
        default: return
        }
        last = value
      }
    }
  }

  /// Fires for each event from which `select` picks something. It gets the frame as that event left it.
  public static func event(_ select: @escaping (Frame, Event) -> Input?) -> Trigger {
    Trigger {
      { frame, event, context, order in
        func hear(_ event: Event?) {
          if let input = event.flatMap({ select(frame, $0) }) { order(.start(input)) }
        }
        hear(event)
        context.forEachSentEvent { hear($0 as? Event) }
      }
    }
  }

  /// Fires for each activity of a type that the reducer emits.
  public static func activity(_: Input.Type) -> Trigger {
    Trigger {
      { _, _, context, order in
        context.forEachActivity { if let input = $0.value as? Input { order(.start(input)) } }
      }
    }
  }

  /// Keeps one effect for each key in a collection: new keys start, surviving ones run on, and removed ones are
  /// cancelled. Keys that come together start in the collection's order. A key that holds a NaN is left out.
  public static func each<Keys: Collection<Input>>(of projection: @escaping (Frame) -> Keys) -> Trigger
  where Input: Hashable & Sendable, Keys: Equatable & Sendable {
    Trigger {
      var last: Keys?
      var (numbers, free): ([Input: Int], [Int]) = ([:], [])
      return { frame, _, _, order in
        let keys = projection(frame)
        guard keys != last else { return }
        let present = Set(keys)
        for key in last.map(Array.init) ?? [] where !present.contains(key) {
          guard let number = numbers.removeValue(forKey: key) else { continue }
          order(.cancel(key: number))
          free.append(number)
        }
        // A key that does not equal itself could never be found again.
        for key in keys where numbers[key] == nil && key == key {
          let number = free.popLast() ?? numbers.count
          numbers[key] = number
          order(.start(key, key: number))
        }
        last = keys
      }
    }
  }
}

extension Trigger where Input == Frame {
  /// Fires for the seed and after every event, whether or not the frame changed.
  public static var everyFrame: Trigger {
    Trigger { { frame, _, _, order in order(.start(frame)) } }
  }

  /// Fires when a condition becomes true, or is true of the seed. It cancels when the condition is false again.
  public static func condition(_ holds: @escaping (Frame) -> Bool) -> Trigger {
    firstValue { holds($0) ? $0 : nil }
  }

  /// Fires once, with the seed. Use it for an outside source that runs as long as the app does.
  public static var start: Trigger { firstValue { $0 } }
}
