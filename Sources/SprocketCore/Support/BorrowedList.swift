/// A list of objects that can be gone through without counting references to them, or to the list.
final class BorrowedList<Object: AnyObject> {
  private(set) var objects: [Object] = []
  @exclusivity(unchecked) private var start: UnsafeMutablePointer<Unmanaged<Object>>
  @exclusivity(unchecked) private var end: UnsafeMutablePointer<Unmanaged<Object>>

  init() {
    start = .allocate(capacity: 0)
    end = start
  }

  deinit {
    start.deallocate()
  }

  var isEmpty: Bool { start == end }

  /// Not during a visit.
  func replace(with objects: [Object]) {
    start.deallocate()
    start = .allocate(capacity: objects.count)
    start.initialize(from: objects.map(Unmanaged.passUnretained), count: objects.count)
    (self.objects, end) = (objects, start + objects.count)
  }

  @inline(__always) func visit(_ body: (Object) throws -> Void) rethrows {
    var next: UnsafeMutablePointer<Unmanaged<Object>> = start
    while next != end {
      try next.pointee._withUnsafeGuaranteedRef(body)
      next += 1
    }
  }
}
