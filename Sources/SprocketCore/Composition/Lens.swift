/// The way from a parent's frame to a child's, both erased.
protocol Lens {
  /// Gives `body` the child's frame, which it must not change.
  func read<Result>(_ parent: UnsafeMutableRawPointer, _ body: (UnsafeMutableRawPointer) throws -> Result) throws
    -> Result
  func modify(_ parent: UnsafeMutableRawPointer, _ body: (UnsafeMutableRawPointer) throws -> Void) rethrows
}

struct FieldLens<Parent, Child>: Lens {
  private let field: Field<Parent, Child>

  init(_ path: WritableKeyPath<Parent, Child>) {
    field = Field(path)
  }

  func read<Result>(_ parent: UnsafeMutableRawPointer, _ body: (UnsafeMutableRawPointer) throws -> Result) throws
    -> Result
  {
    try field.read(in: parent) { child in
      try withUnsafePointer(to: child) { try body(UnsafeMutableRawPointer(mutating: $0)) }
    }
  }

  func modify(_ parent: UnsafeMutableRawPointer, _ body: (UnsafeMutableRawPointer) throws -> Void) rethrows {
    try field.modify(in: parent) { child in try withUnsafeMutablePointer(to: &child) { try body($0) } }
  }
}

struct ElementLens<Parent, Child>: Lens {
  private let field: Field<Parent, [Child]>
  private let index: Int

  init(_ path: WritableKeyPath<Parent, [Child]>, index: Int) {
    field = Field(path)
    self.index = index
  }

  func read<Result>(_ parent: UnsafeMutableRawPointer, _ body: (UnsafeMutableRawPointer) throws -> Result) throws
    -> Result
  {
    try field.read(in: parent) { children in
      try children.withUnsafeBufferPointer { children in
        // Skipping the child would leave its outputs as they were, with nothing in charge of them.
        guard index < children.count, let first = children.baseAddress else {
          throw Fault(
            .other, "the frame has \(children.count) of \(Child.self), but a Scope is wired to number \(index)")
        }
        return try body(UnsafeMutableRawPointer(mutating: first + index))
      }
    }
  }

  func modify(_ parent: UnsafeMutableRawPointer, _ body: (UnsafeMutableRawPointer) throws -> Void) rethrows {
    try field.modify(in: parent) { children in
      if index < children.count { try withUnsafeMutablePointer(to: &children[index]) { try body($0) } }
    }
  }
}
