import SprocketCore

/// A stretch of one line of a file. Lines and columns count from 1.
package struct Place: Hashable, Comparable, Sendable {
  package var line: Int
  package var column: Int
  package var width: Int = 1

  package static func < (left: Place, right: Place) -> Bool { (left.line, left.column) < (right.line, right.column) }
}

package struct Diagnostic: Hashable, Sendable {
  package let isError: Bool
  /// Nil for something that the file lacks.
  package let place: Place?
  package let message: String
  package let fix: String
}

/// Everything that is wrong with one file, gathered so that it can all be shown at once.
package final class Report {
  /// More than a person would read. Past it, mistakes are only counted.
  private static let limit: Int = 100
  private static let widestExcerpt: Int = 120

  package let file: SourceFile
  private var found: [Diagnostic] = []
  private var omitted: Int = 0
  package private(set) var hasErrors: Bool = false

  /// The report of another file that this one needs.
  package internal(set) var appendix: String?

  lazy var lines: [Substring.UnicodeScalarView] =
    file.text.unicodeScalars.split(separator: "\n", omittingEmptySubsequences: false)

  package init(_ file: SourceFile) {
    self.file = file
  }

  /// In the order of the file.
  package var diagnostics: [Diagnostic] {
    let end = Place(line: .max, column: 0)
    return found.sorted { $0.place ?? end < $1.place ?? end }
  }

  package func error(at place: Place?, _ message: @autoclosure () -> String, fix: @autoclosure () -> String) {
    // The first error always has a place in the list, however many warnings came before.
    let hasRoom = found.count < Self.limit || !hasErrors
    hasErrors = true
    guard hasRoom else {
      omitted += 1
      return
    }
    add(Diagnostic(isError: true, place: place, message: message(), fix: fix()))
  }

  package func warning(at place: Place?, _ message: @autoclosure () -> String, fix: @autoclosure () -> String) {
    guard found.count < Self.limit else {
      omitted += 1
      return
    }
    add(Diagnostic(isError: false, place: place, message: message(), fix: fix()))
  }

  /// A table is read once for each board that the file has an override for, but its mistakes are shown once.
  private func add(_ given: Diagnostic) {
    var diagnostic: Diagnostic = given
    if let secret = secret(at: given.place), secret.isQuoted(in: given.message + given.fix) {
      diagnostic = Diagnostic(
        isError: given.isError, place: given.place, message: "this line has a mistake, and seems to hold a password",
        fix: "check its form; a broker's password belongs in a file of its own, which 'password-file' names")
    }
    if !found.contains(diagnostic) { found.append(diagnostic) }
  }

  private func secret(at place: Place?) -> Secret? {
    guard let place, lines.indices.contains(place.line - 1) else { return nil }
    return Secret(in: String(lines[place.line - 1].prefix(1000)))
  }

  /// The diagnostics as a compiler would print them. Empty if there are none.
  package var text: String {
    var rows = diagnostics.flatMap(rows(for:))
    if omitted > 0 { rows.append("\(file.path.printable): and \(omitted) more") }
    return (rows + [appendix].compactMap { $0 }).joined(separator: "\n")
  }

  private func rows(for diagnostic: Diagnostic) -> [String] {
    let location = file.path.printable + (diagnostic.place.map { ":\($0.line):\($0.column)" } ?? "")
    let headline = "\(location): \(diagnostic.isError ? "error" : "warning"): \(diagnostic.message.printable)"
    let fix = "  fix: \(diagnostic.fix.printable)"
    guard let place = diagnostic.place, lines.indices.contains(place.line - 1), secret(at: place) == nil else {
      return [headline, fix]
    }

    func shown(_ scalars: some Sequence<Unicode.Scalar>) -> String {
      String(String.UnicodeScalarView(scalars.map { $0 == "\t" ? " " : $0 })).printable
    }
    let skipped = max(place.column - Self.widestExcerpt / 2 - 1, 0)
    let excerpt = lines[place.line - 1].dropFirst(skipped).prefix(Self.widestExcerpt)
    let indent = shown(excerpt.prefix(max(place.column - 1 - skipped, 0))).count
    let marker = "^" + String(repeating: "~", count: min(max(place.width - 1, 0), Self.widestExcerpt / 2))
    let gutter = "".padded(to: String(place.line).count)
    return [headline, "  \(place.line) | \(shown(excerpt))", "  \(gutter) | \("".padded(to: indent))\(marker)", fix]
  }
}
