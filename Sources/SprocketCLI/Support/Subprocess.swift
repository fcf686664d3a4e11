import Glibc
import Sprocket
import SprocketLinux

/// Another program, run with no shell between. What it says on standard error goes to the user.
struct Subprocess {
  /// One that has been started.
  struct Child {
    fileprivate let id: pid_t
    fileprivate let name: String

    func send(signal: Int32) {
      systemCall { kill(id, signal) }
    }

    /// Its exit status, or as in a shell, 128 and the signal that ended it.
    func wait() throws -> Int32 {
      var status: Int32 = 0
      try systemCall { waitpid(id, &status, 0) }.orFault("wait for \(name)")
      return status & 0x7F == 0 ? status >> 8 : 128 + status & 0x7F
    }
  }

  private let words: [String]
  private let name: String

  init(_ words: [String], name: String? = nil) {
    self.words = words
    self.name = name ?? words[0]
  }

  func run() throws {
    try check(start().wait())
  }

  /// What it printed on standard output.
  func output() throws -> String {
    let (child, pipe) = try start(withPipeAs: STDOUT_FILENO)
    let bytes = try pipe.readAll(limit: 64 << 20)
    try check(child.wait())
    return String(decoding: bytes, as: UTF8.self)
  }

  /// Runs it with some bytes as its input, and tells how many it has taken as it goes.
  func run(feeding bytes: [UInt8], progress: (Int) -> Void = { _ in }) throws {
    // If it ends early, its status says why.
    signal(SIGPIPE, SIG_IGN)
    let child: Child
    do {
      let started = try start(withPipeAs: STDIN_FILENO)
      child = started.child
      for start in stride(from: 0, to: bytes.count, by: 1 << 16) {
        let end = min(start + 1 << 16, bytes.count)
        guard (try? started.pipe.write(Array(bytes[start..<end]))) != nil else { break }
        progress(end)
      }
    }
    try check(child.wait())
  }

  /// - Parameter streams: By descriptor, the files that it gets in place of this process's own.
  func start(streams: [Int32: File] = [:]) throws -> Child {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (descriptor, file) in streams { posix_spawn_file_actions_adddup2(&actions, file.raw, descriptor) }
    let arguments = words.map { strdup($0) } + [nil]
    defer { for argument in arguments { free(argument) } }
    var child: pid_t = 0
    let code = withExtendedLifetime(streams) { posix_spawnp(&child, words[0], &actions, nil, arguments, environ) }
    guard code == 0 else {
      let packages = ["dpkg-shlibdeps": "dpkg-dev", "ssh": "openssh-client", "strip": "binutils", "swift": "swiftlang"]
      throw Fault(
        .other, "cannot run \(name): \(Errno(code)); on Debian, 'sudo apt install \(packages[name] ?? name)' gives it")
    }
    return Child(id: child, name: name)
  }

  /// The child's end of the pipe is closed here, so that each side sees when the other has finished.
  private func start(withPipeAs stream: Int32) throws -> (child: Child, pipe: File) {
    var ends: [Int32] = [-1, -1]
    try systemCall { pipe(&ends) }.orFault("make a pipe")
    let files = ends.map { File(owning: Descriptor(closingOnExec: $0)) }
    let theirs = stream == STDIN_FILENO ? 0 : 1
    return (try start(streams: [stream: files[theirs]]), files[1 - theirs])
  }

  private func check(_ status: Int32) throws {
    guard status == 0 else { throw Fault(.other, "\(name) failed; its own message is above") }
  }
}
