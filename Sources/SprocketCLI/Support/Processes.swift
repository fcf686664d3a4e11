import SprocketBoards
import SprocketCore
import SprocketLinux

/// The other processes on this machine, as far as /proc shows them to this user.
struct Processes {
  typealias Entry = (id: String, name: String)

  private let entries: [Entry] = Paths.entries(of: "/proc").filter { Int($0) != nil }.map {
    ($0, text(at: "/proc/\($0)/comm").trimmed)
  }

  /// The ttys that the kernel prints to, such as "ttyS0".
  static var kernelConsoles: [String] {
    text(at: "/proc/consoles").split(separator: "\n").map { String($0.prefix { $0 != " " }) }
  }

  func contains(_ name: String) -> Bool { entries.contains { $0.name == name } }

  /// Those that have a device open. Another user's descriptors are hidden, but a login console is also known by its
  /// controlling terminal.
  func holding(_ device: String) -> [Entry] {
    let number = Paths.status(of: device).map { "\($0.st_rdev)" }
    return entries.filter { id, _ in
      let fields = Self.text(at: "/proc/\(id)/stat").split(separator: ")").last?.split(separator: " ") ?? []
      return fields.dropFirst(4).first.map(String.init) == number
        || Paths.entries(of: "/proc/\(id)/fd").contains { Paths.resolve("/proc/\(id)/fd/\($0)") == device }
    }
  }

  private static func text(at path: String) -> String {
    String(decoding: (try? SourceFile.bytes(at: path, faultKind: .other)) ?? [], as: UTF8.self)
  }
}
