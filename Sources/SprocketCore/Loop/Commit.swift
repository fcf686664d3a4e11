/// What finishes a render, as by switching on the outputs that were held back until the others had gone off.
///
/// The closure is a constant of a class so that the loop can call it without retaining it.
final class Commit {
  let run: () throws -> Void

  init(_ body: @escaping () throws -> Void, after earlier: Commit?) {
    guard let earlier else {
      run = body
      return
    }
    run = {
      try earlier.run()
      try body()
    }
  }
}
