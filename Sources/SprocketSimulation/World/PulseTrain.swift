import SprocketCore

/// A square wave whose rate can change without gaining or losing part of a pulse.
struct PulseTrain {
  static let rates: ClosedRange<Double> = 0...100_000

  private var rate: Double = 0
  /// The part of a pulse's period that is left until the next edge, as of `since`.
  private var left: Double = 0.5
  private var since: Instant = .zero
  private(set) var isOn: Bool = false
  /// Nil while the train stands still.
  private(set) var nextEdge: Instant?

  mutating func set(rate: Double, at now: Instant) {
    guard rate != self.rate else { return }
    left = max(left - (now - since).seconds * self.rate, 0)
    (self.rate, since) = (rate, now)
    // A train that stops ends its pulse, and makes up for that before the next.
    if rate == 0, isOn { (isOn, left) = (false, left + 0.5) }
    schedule()
  }

  mutating func passEdge() {
    (isOn, left, since) = (!isOn, 0.5, nextEdge ?? since)
    schedule()
  }

  private mutating func schedule() {
    nextEdge = rate == 0 ? nil : since.advanced(byNanoseconds: Int64(min(left / rate * 1e9, 4e18).rounded()))
  }
}

extension Duration {
  var seconds: Double { Double(clampedNanoseconds) / 1e9 }
}
