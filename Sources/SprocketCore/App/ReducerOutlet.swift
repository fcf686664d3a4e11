/// What a reducer reaches through its context.
@usableFromInline package final class ReducerOutlet {
  let log: Log
  /// The innermost scope whose reducer is running, or nil for the app's own.
  var scope: ScopeID?
  /// What the current event has emitted.
  @exclusivity(unchecked) var activities: [Activity] = []
  var histories: [(scope: ScopeID?, frames: AnyObject)] = []

  init(log: Log) {
    self.log = log
  }
}

/// A one-off output of a reducer.
package struct Activity {
  package let value: any Sendable
  let scope: ScopeID?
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
