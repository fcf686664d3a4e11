// NaN equals nothing, not even itself. By `!=` alone, a value that holds one would seem to change at every event.

/// Whether a value has changed. It looks inside only a value that does not equal itself.
@inlinable @inline(__always) func hasChanged<Value: Equatable>(_ old: Value, _ new: Value) -> Bool {
  old != new && (new == new || !differOnlyByNaN(old, new))
}

/// The same for code that can afford to look inside every value that changes. An array always equals itself, so only
/// this finds a NaN in one that is made afresh each time.
package func differs<Value: Equatable>(_ old: Value, _ new: Value) -> Bool {
  old != new && !differOnlyByNaN(old, new)
}

/// Whether two values that are not equal would be, if NaN equalled NaN.
@usableFromInline @inline(never) func differOnlyByNaN(_ old: Any, _ new: Any) -> Bool {
  var hasNaN = false
  return areAlike(old, new, depth: 0, hasNaN: &hasNaN) && hasNaN
}

private func areAlike(_ old: Any, _ new: Any, depth: Int, hasNaN: inout Bool) -> Bool {
  guard type(of: old) == type(of: new), depth < 32 else { return false }
  if depth > 0, (old as? any Equatable)?.equals(new) == true { return true }
  if let old = old as? any FloatingPoint, let new = new as? any FloatingPoint {
    hasNaN = old.isNaN && new.isNaN
    return hasNaN
  }
  let (mine, theirs) = (Mirror(reflecting: old), Mirror(reflecting: new))
  guard mine.children.count == theirs.children.count else { return false }
  // What is left is unequal, or is a tuple or an enum's case, which cannot be asked.
  guard !mine.children.isEmpty else { return !(old is any Equatable) && "\(old)" == "\(new)" }
  if let old = old as? any KeyedValues {
    return old.allValues(pairedWith: new) { areAlike($0, $1, depth: depth + 1, hasNaN: &hasNaN) }
  }
  return zip(mine.children, theirs.children).allSatisfy {
    $0.label == $1.label && areAlike($0.value, $1.value, depth: depth + 1, hasNaN: &hasNaN)
  }
}

extension Equatable {
  func equals(_ other: Any) -> Bool { self == other as? Self }
}

/// A dictionary, whose order says nothing.
private protocol KeyedValues {
  func allValues(pairedWith other: Any, satisfy test: (Any, Any) -> Bool) -> Bool
}

extension Dictionary: KeyedValues {
  fileprivate func allValues(pairedWith other: Any, satisfy test: (Any, Any) -> Bool) -> Bool {
    guard let other = other as? Self else { return false }
    return allSatisfy { key, mine in other[key].map { test(mine, $0) } ?? false }
  }
}
