import SprocketBoards

/// A wiring file for a bench. A string literal is a path, which `swift test` resolves from the package's folder.
public struct BoardSource: ExpressibleByStringInterpolation, Sendable {
  let read: @Sendable () throws -> SourceFile

  private init(read: @escaping @Sendable () throws -> SourceFile) {
    self.read = read
  }

  public init(stringLiteral path: String) {
    self = .file(path)
  }

  /// The file at a path.
  public static func file(_ path: String) -> BoardSource {
    BoardSource { try SourceFile(reading: path, faultKind: .configuration) }
  }

  /// The text of a file, written in the test.
  public static func text(_ text: String) -> BoardSource {
    BoardSource { SourceFile(path: "<board text>", text: text) }
  }
}
