import Sprocket

/// Two feedbacks bring two levels together. It needs no hardware and no flags.
@main struct Levels: App {
  struct Pair: Equatable, Sendable {
    var left: Int = 10
    var right: Int = 20

    var gap: Int { right - left }
  }

  struct Frame {
    var pair: Pair = Pair()
    var lifecycle: Lifecycle.Model = Lifecycle.Model()
  }

  enum Event { case raiseLeft, lowerRight }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .raiseLeft: frame.pair.left += 1
    case .lowerRight: frame.pair.right -= 1
    }
    if frame.pair.gap == 0 { frame.lifecycle.exit() }
  }

  var wiring: some Wiring<Frame, Event> {
    // Effects run side by side, so these take turns. If they raced, where the levels met would be luck.
    Feedback(.condition { $0.pair.gap > 0 && $0.pair.gap.isMultiple(of: 2) }) { _ in .raiseLeft }
    Feedback(.condition { $0.pair.gap > 0 && !$0.pair.gap.isMultiple(of: 2) }) { _ in .lowerRight }
    Wire(Observer { (pair: Pair) in print(pair.left, pair.right) }, model: \.pair)
    Wire(Lifecycle(), model: \.lifecycle)
  }
}
