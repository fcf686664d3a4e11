import CTOML
import SprocketCore

/// A value in a TOML file, and where it stands.
struct TOMLValue {
  enum Content {
    case string(String)
    case integer(Int64)
    case float(Double)
    case boolean(Bool)
    case array([TOMLValue])
    /// In the order of the file.
    case table([TOMLValue])
  }

  var content: Content
  let place: Place
  /// Its key, or for an element, its array's.
  var key: String
  var keyPlace: Place

  /// Parses a whole file. Nil, with the reason in the report, if it is not TOML.
  static func parse(_ report: Report) -> TOMLValue? {
    guard var text = Screening.screen(report) else { return nil }
    let builder = TreeBuilder(report: report)
    text.withUTF8 { bytes in
      bytes.withMemoryRebound(to: CChar.self) { characters in
        sprocket_toml_parse(characters.baseAddress, characters.count, Unmanaged.passUnretained(builder).toOpaque()) {
          guard let context = $0, let item = $1 else { return }
          Unmanaged<TreeBuilder>.fromOpaque(context).takeUnretainedValue().add(item.pointee)
        }
      }
    }
    return builder.root
  }
}

private final class TreeBuilder {
  private let report: Report
  private var open: [(value: TOMLValue, members: [TOMLValue])] = []
  private(set) var root: TOMLValue?

  init(report: Report) {
    self.report = report
  }

  func add(_ item: sprocket_toml_item) {
    func string(_ start: UnsafePointer<CChar>?, _ size: Int) -> String {
      String(decoding: UnsafeRawBufferPointer(start: start, count: size), as: UTF8.self)
    }
    let place = Place(line: Int(item.line), column: Int(item.column), width: Int(item.end_column) - Int(item.column))
    func value(_ content: TOMLValue.Content) -> TOMLValue {
      guard item.key != nil else {
        return TOMLValue(content: content, place: place, key: open.last?.value.key ?? "", keyPlace: place)
      }
      let key = string(item.key, item.key_size)
      let keyPlace = Place(line: Int(item.key_line), column: Int(item.key_column), width: key.count)
      return TOMLValue(content: content, place: place, key: key, keyPlace: keyPlace)
    }

    switch item.kind {
    case SPROCKET_TOML_TABLE: open.append((value(.table([])), []))
    case SPROCKET_TOML_ARRAY: open.append((value(.array([])), []))
    case SPROCKET_TOML_END: close()
    case SPROCKET_TOML_STRING: append(value(.string(string(item.text, item.text_size))))
    case SPROCKET_TOML_INTEGER: append(value(.integer(item.integer)))
    case SPROCKET_TOML_FLOAT: append(value(.float(item.number)))
    case SPROCKET_TOML_BOOLEAN: append(value(.boolean(item.integer != 0)))
    default: reportSyntaxError(string(item.text, item.text_size), at: place)
    }
  }

  private func append(_ value: TOMLValue) {
    if open.isEmpty { root = value } else { open[open.count - 1].members.append(value) }
  }

  private func close() {
    var (value, members) = open.removeLast()
    if case .table = value.content {
      members.sort { $0.keyPlace < $1.keyPlace }
      value.content = .table(members)
    } else {
      value.content = .array(members)
    }
    append(value)
  }

  private func reportSyntaxError(_ description: String, at place: Place) {
    // toml++ says "Error while parsing value: could not …".
    let cause = description.split(separator: ":", maxSplits: 1).last?.trimmed ?? description
    let line = report.lines.indices.contains(place.line - 1) ? String(report.lines[place.line - 1]) : ""
    let value = line.drop { $0 != "=" }.dropFirst().prefix { $0 != "#" }.trimmed
    let fix =
      cause.hasPrefix("cannot redefine")
      ? "remove one of the two"
      : value.isEmpty || value.contains { "\"'[{".contains($0) }
        ? "write key = \"text\", key = 123 or [table.name], one to a line"
        : "put text in quotes: \"\(value.prefix(60))\""
    report.error(at: place, "this is not TOML: \(cause)", fix: fix)
  }
}
