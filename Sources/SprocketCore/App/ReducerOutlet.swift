/// What a reducer reaches through its context.
@usableFromInline package final class ReducerOutlet {
  let log: Log
  /// The innermost scope whose reducer is running, or nil for the app's own.
  @usableFromInline @exclusivity(unchecked) var scope: ObjectIdentifier?
  /// What the current event has emitted.
  @exclusivity(unchecked) var activities: [Activity] = []
  @exclusivity(unchecked) var histories: [FrameRing] = []
  /// The scopes of the component whose own reducer is running, if it has any.
  @exclusivity(unchecked) var scopeReducers: Unmanaged<ScopeReducers>?
  /// Whether the scopes that are reducing have their event from a parent, and what such events there have been.
  @usableFromInline @exclusivity(unchecked) var isSending: Bool = false
  @exclusivity(unchecked) private(set) var sentEvents: [(event: any Sendable, scope: ScopeID)] = []

  init(log: Log) {
    self.log = log
  }

  @inlinable @inline(__always) func within(_ inner: ObjectIdentifier, _ reduce: () -> Void) {
    let outer: ObjectIdentifier? = scope
    scope = inner
    reduce()
    scope = outer
  }

  func note(sent event: any Sendable, to scope: ScopeID) {
    sentEvents.append((event, scope))
  }

  func forgetActivities() {
    if !sentEvents.isEmpty { sentEvents.removeAll(keepingCapacity: true) }
    if !activities.isEmpty { activities.removeAll(keepingCapacity: true) }
  }
}

/// A one-off output of a reducer.
package struct Activity {
  package let value: any Sendable
  let scope: ObjectIdentifier?
  package let origin: Origin
}

/// A place in the user's source.
package struct Origin: Sendable {
  package let file: StaticString
  package let line: UInt

  package init(file: StaticString, line: UInt) {
    self.file = file
    self.line = line
  }
}
