import Glibc
import Sprocket
import SprocketLinux

/// A board, reached with the user's own `ssh`. Commands share one connection, so a password is asked for once.
final class Remote {
  /// What `ssh` exits with when the fault is its own, and not the command's.
  static let lostConnection: Int32 = 255

  let destination: String
  private let folder: String
  private let options: [String]

  init(_ destination: String, configuration: String?) throws {
    self.destination = destination
    // Not in TMPDIR: a socket's path must be short.
    var template = Array("/tmp/sprocket-XXXXXX".utf8CString)
    folder = try template.withUnsafeMutableBufferPointer { name in
      String(cString: try pointerCall { mkdtemp(name.baseAddress.unsafelyUnwrapped) }.orFault("make a folder in /tmp"))
    }
    let settings = ["ControlMaster=auto", "ControlPersist=10m", "ConnectTimeout=30", "ServerAliveInterval=10"]
    options = (configuration.map { ["-F", $0] } ?? []) + ["-S", "\(folder)/ssh"] + settings.flatMap { ["-o", $0] }
  }

  deinit {
    if Paths.status(of: "\(folder)/ssh") != nil {
      try? Subprocess(["ssh"] + options + ["-q", "-O", "exit", "--", destination]).run()
    }
    Paths.remove("\(folder)/ssh")
    Paths.remove(folder)
  }

  /// A command on the board. Each word arrives as it is, whatever the shell there would make of it.
  /// - Parameter mayAsk: Whether it gets the terminal, for `sudo` to ask for a password on.
  func command(_ words: [String], mayAsk: Bool = false) -> Subprocess {
    let terminal = mayAsk ? ["-t", "-o", "LogLevel=error"] : ["-T"]
    return Subprocess(
      ["ssh"] + options + terminal + ["--", destination, words.map(\.asShellWord).joined(separator: " ")])
  }

  /// What a user would type to run a command there.
  func spelling(of command: String) -> String { "ssh \(destination.printable.asShellWord) \(command)" }
}

extension String {
  fileprivate var asShellWord: String {
    let isPlain = !isEmpty && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "@/._-".contains($0)) }
    return isPlain ? self : "'" + unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
  }
}
