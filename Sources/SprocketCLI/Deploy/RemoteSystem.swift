import Sprocket

/// What a board runs, as far as a package for it depends on that.
struct RemoteSystem {
  private static let script: String = """
    . /etc/os-release; echo; dpkg --print-architecture || echo none; echo "${VERSION_CODENAME:-none}"; id -u
    """

  /// Debian's name for the processor.
  let architecture: String
  /// The name of its release, such as "trixie".
  let release: String
  let isRoot: Bool

  /// - Parameter run: Makes the process that runs a command there.
  init(asking run: ([String]) -> Subprocess) throws {
    // A login script may print lines of its own first.
    let lines = try run(["sh", "-c", Self.script]).output().split(separator: "\n").suffix(3).map(\.trimmed.printable)
    guard lines.count == 3 else { throw Fault(.other, "it did not say what system it has; is its shell a POSIX one?") }
    (architecture, release, isRoot) = (lines[0], lines[1], lines[2] == "0")
  }

  /// The `--target` that suits it. Nil if it has the same system as this machine.
  func target() throws -> String? {
    let here = try RemoteSystem { Subprocess($0) }
    if here.architecture == architecture, here.release == release { return nil }
    let problem: String
    switch (architecture, release) {
    case ("arm64", "trixie"), ("amd64", "trixie"): return "debian13-\(architecture)"
    case ("none", _): problem = "the board has no dpkg; 'sprocket unit' helps to install by other means"
    case ("arm64", _), ("amd64", _):
      problem =
        "the board's system is '\(release)', and Sprocket builds for Debian 13 (trixie); "
        + "upgrade it, or run 'sprocket package' on the board"
    default: problem = "the board's system is \(architecture), and Sprocket needs 64 bits; put an arm64 system on it"
    }
    throw Fault(.unavailable, problem)
  }
}
