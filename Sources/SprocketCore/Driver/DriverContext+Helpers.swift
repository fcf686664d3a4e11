// What a kind of device needs in order to put something of its own between a driver and the hardware.
extension DriverContext {
  /// Starts a driver with deadlines and descriptors of its own, which works for this one and stops after it.
  public func startHelper<Helper: Driver<Never, Never>>(_ helper: Helper) throws {
    try wire.loop.startHelper(helper)
  }

  /// Has `discard` run instead of `nextEvent`, if the driver has none, so that what it opened still moves on.
  public func whenEventsAreIgnored(_ discard: @escaping () throws -> Void) {
    wire.discarders.append(discard)
  }

  @usableFromInline func discardEvents() throws {
    for discard in wire.discarders { try discard() }
  }

  /// Has the driver stop after the others and their helpers. Call it if `stop` may wait, as for a disk.
  public func stopLast() {
    wire.stopsLast = true
  }

  /// Has `commit` run once every wire has rendered the seed, and again after each ``requestCommit()``.
  public func onCommit(_ commit: @escaping () throws -> Void) {
    wire.loop.commit = Commit(commit, after: wire.loop.commit)
  }

  /// Has the loop commit when every wire has rendered. Outside a render it returns false, and does nothing.
  @inlinable public func requestCommit() -> Bool {
    guard wire.loop.isRendering else { return false }
    wire.loop.needsCommit = true
    wire.loop.hasChores = true
    return true
  }

  /// Has the driver woken with the edges of `source`, each before any later deadline of its own.
  public func receiveEdges(from source: any EdgeSource) throws {
    guard wire.edges == nil else {
      throw Fault(.other, "a driver called openInputs twice; open all its pins in one call, which orders their edges")
    }
    wire.edges = source
    markReady()
  }
}
