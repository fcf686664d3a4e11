/// An observer of a store. It is detached by ``cancel()``, or when nothing refers to this any more.
public final class Subscription: Sendable {
  private let detach: @Sendable () -> Void

  init(detach: @escaping @Sendable () -> Void) {
    self.detach = detach
  }

  deinit {
    detach()
  }

  /// Detaches the observer. A call that the loop has already begun still finishes.
  public func cancel() {
    detach()
  }
}
