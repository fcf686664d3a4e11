import Sprocket

/// A light that travels along a bar of eight LEDs. `left` and `right` turn it at once, `sweep` adds a trip there and
/// back after what is under way, and `stop` halts it. Try it with `--simulate`.
@main struct Marquee: App {
  struct Frame: Equatable, Codable {
    /// Which LED is lit.
    var light: Reel<Int> = Reel(0, every: .milliseconds(200))
  }

  enum Event: Codable {
    case left(Button.Event)
    case right(Button.Event)
    case sweep(Button.Event)
    case stop(Button.Event)
    case tick(Ticker.Event)
  }

  private static let last: Int = 7
  /// A button that is pressed again and again must not grow the reel without end.
  private static let longestReel: Int = 64

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .left(.pressed): frame.light.play(path(from: frame.light.current, to: 0))
    case .right(.pressed): frame.light.play(path(from: frame.light.current, to: Self.last))
    case .sweep(.pressed) where frame.light.count < Self.longestReel:
      for end in [Self.last, 0] { frame.light.append(contentsOf: path(from: frame.light.final, to: end)) }
    case .stop(.pressed): frame.light.cancel()
    case .tick(let tick): frame.light.advance(by: 1 + tick.missed)
    default: break
    }
  }

  private func path(from start: Int, to end: Int) -> some Sequence<Int> {
    let step = end < start ? -1 : 1
    return stride(from: start + step, through: end, by: step)
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Button("left"), event: Event.left)
    Wire(Button("right"), event: Event.right)
    Wire(Button("sweep"), event: Event.sweep)
    Wire(Button("stop"), event: Event.stop)
    Wire(Ticker(), model: \.light.period, event: Event.tick)
    Wire(OutputGroup((0...Self.last).map { "led\($0)" }), model: { 1 << $0.light.current })
  }
}
