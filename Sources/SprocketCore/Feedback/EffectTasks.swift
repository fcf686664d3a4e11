/// The effects of one feedback, from the order to start until their tasks have ended. It starts and cancels tasks at a
/// pace that keeps both a turn and memory bounded.
struct EffectTasks<Input> {
  /// Identifies an effect. Its number is never reused, so events that a cancelled effect still sends are recognised.
  /// Its key is the lane that its events are queued in.
  struct ID: Hashable, Sendable {
    let key: Int
    let number: Int
  }

  private enum State {
    case waiting(Input)
    case running(Task<Void, Never>)
  }

  /// No task starts while this many that were cancelled have yet to end. Otherwise a flood of events would make tasks
  /// faster than the processors can end them.
  private static var lingeringLimit: Int { 1024 }

  private var effects: [Int: [Int: State]] = [:]
  /// In the order to start them. It may still list some that were cancelled while they waited.
  private var waiting: ArraySlice<ID> = []
  private var toCancel: ArraySlice<Task<Void, Never>> = []
  private var lastNumber: Int = 0
  private var runningCount: Int = 0
  /// The effects that are waiting or running.
  private(set) var count: Int = 0

  mutating func add(_ input: Input, key: Int) {
    lastNumber += 1
    count += 1
    effects[key, default: [:]][lastNumber] = .waiting(input)
    if waiting.count > 2 * count + 64 { waiting = waiting.filter(contains)[...] }
    waiting.append(ID(key: key, number: lastNumber))
  }

  func contains(_ id: ID) -> Bool { effects[id.key]?[id.number] != nil }

  /// Forgets an effect that has ended by itself.
  mutating func remove(_ id: ID) {
    effects[id.key]?[id.number] = nil
    if effects[id.key]?.isEmpty == true { effects[id.key] = nil }
    (count, runningCount) = (count - 1, runningCount - 1)
  }

  mutating func cancel(key: Int) {
    for state in (effects.removeValue(forKey: key) ?? [:]).values {
      count -= 1
      guard case .running(let task) = state else { continue }
      runningCount -= 1
      toCancel.append(task)
    }
  }

  mutating func cancelAllAtOnce() {
    for key in Array(effects.keys) { cancel(key: key) }
    while let task = toCancel.popFirst() { task.cancel() }
  }

  /// Cancels or starts one task. Returns false if no task can be cancelled or started yet.
  mutating func step(liveTasks: Int, start: (Input, ID) -> Task<Void, Never>) -> Bool {
    if let task = toCancel.popFirst() {
      task.cancel()
      return true
    }
    guard liveTasks - runningCount < Self.lingeringLimit else { return false }
    while let id = waiting.popFirst() {
      guard case .waiting(let input) = effects[id.key]?[id.number] else { continue }
      effects[id.key]?[id.number] = .running(start(input, id))
      runningCount += 1
      return true
    }
    return false
  }
}
