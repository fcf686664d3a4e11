import Sprocket
import SprocketJSON

/// Decides who may ask what of the monitor, and routes each request.
struct Monitor: Sendable {
  let token: String = Monitor.secret()
  private let timeline: Timeline
  private let app: RunningApp?
  private let allowsControl: Bool

  init(timeline: Timeline, app: RunningApp?) throws {
    self.timeline = timeline
    self.app = app
    allowsControl = try app?.status()["allowsControl"]?.bool ?? false
  }

  @Sendable func respond(to request: HTTPRequest) -> HTTPResponse {
    // Any port, because `ssh -L` may use another. The name is what keeps out a site that has rebound its own.
    let host = request.header("Host") ?? ""
    guard ["127.0.0.1", "localhost", "[::1]"].contains(where: { host.lowercased().isHost($0) }) else {
      return .refusal(403, "The monitor answers only to 127.0.0.1 and localhost.")
    }
    guard request.header("Origin").map({ $0 == "http://\(host)" }) ?? true else {
      return .refusal(403, "The monitor answers only to its own page.")
    }
    let given = Array((request.argument("token") ?? "").utf8)
    guard given.count == token.utf8.count, zip(given, token.utf8).reduce(0, { $0 | $1.0 ^ $1.1 }) == 0 else {
      return .refusal(401, "Open the address that 'sprocket monitor' printed, with its token.")
    }
    do { return try route(request) } catch { return .refusal(400, "\(error)") }
  }

  private func route(_ request: HTTPRequest) throws -> HTTPResponse {
    func integer(_ name: String, upTo limit: Int = .max / 2) throws -> Int {
      guard let value = request.argument(name).flatMap(Int.init), (0...limit).contains(value) else {
        throw Fault(.usage, "'\(name)' must be a whole number from 0 to \(limit)")
      }
      return value
    }
    func time(_ name: String) throws -> Instant {
      guard let seconds = request.argument(name).flatMap(Double.init), abs(seconds) < 1e9 else {
        throw Fault(.usage, "'\(name)' must be a time in seconds")
      }
      return timeline.start.advanced(byNanoseconds: Int64(seconds * 1e9))
    }
    func edges() throws -> [Instant] {
      try Timeline.edges(from: time("from"), to: time("to"), columns: integer("columns", upTo: 4096))
    }
    func plotted() throws -> [Series.Key] {
      let given = (try? JSON(parsing: Array((request.argument("plots") ?? "[]").utf8)))?.elements
      guard let keys = given?.compactMap(Series.Key.init), keys.count == given?.count, keys.count <= Timeline.plotLimit
      else { throw Fault(.usage, "'plots' must be a list of up to \(Timeline.plotLimit) paths") }
      return keys
    }

    switch (request.method, request.path) {
    case ("GET", "/"): return page
    case ("GET", "/summary"): return .json(timeline.summary(isLive: app != nil, allowsControl: allowsControl))
    case ("GET", "/rows"): return try .json(timeline.rows(from: integer("from"), count: integer("count", upTo: 500)))
    case ("GET", "/row-at"): return try .json(JSON(timeline.row(nearest: time("time"))))
    case ("GET", "/moment"): return try .json(timeline.moment(atRow: integer("row"), plotted: plotted()))
    case ("GET", "/waves"): return try .json(timeline.waves(between: edges()))
    case ("GET", "/plots"): return try .json(timeline.plots(of: plotted(), between: edges()))
    case ("GET", "/find"):
      let text = request.argument("text") ?? ""
      let row = try timeline.find(text, from: integer("from"), backwards: request.argument("back") != nil)
      return .json(row.map { JSON($0) } ?? .null)
    case ("GET", "/save"):
      return HTTPResponse(type: "application/jsonl", body: .file(timeline.file, count: timeline.size))
    case ("GET", "/test"):
      let source = try TestSource(of: timeline, fromRow: integer("from"), toRow: integer("to"))
      return HTTPResponse(body: .bytes(Array(source.text.utf8)))
    case ("POST", "/control"):
      guard let app else { return .refusal(403, "A recording cannot be controlled.") }
      return try .json(app.ask(Self.command(from: JSON(parsing: request.body))))
    default: return .refusal(404, "There is no such page.")
    }
  }

  /// The page gives events and frames as text, since JavaScript would round their large integers.
  private static func command(from request: JSON) throws -> JSON {
    guard let command = request["command"]?.string, ["set", "feed", "send", "replace"].contains(command) else {
      throw Fault(.usage, "there is no such command")
    }
    do {
      let value = try request["json"]?.string.map { try JSON(parsing: Array($0.utf8)) } ?? request["value"]
      return JSON(["command": .string(command), "name": request["name"], "value": value])
    } catch {
      throw Fault(.usage, "that is not JSON: \(error)")
    }
  }

  /// One document, which may load nothing and run nothing but its own script.
  private var page: HTTPResponse {
    let nonce = Self.secret()
    let parts: [String: [[UInt8]]] = [
      "STYLE": [PackageResources.page_css],
      "SCRIPT": [
        PackageResources.common_js, PackageResources.view_js, PackageResources.waves_js, PackageResources.plots_js,
        PackageResources.events_js, PackageResources.moment_js, PackageResources.controls_js, PackageResources.main_js,
      ],
    ]
    let words = parts.mapValues { [String(decoding: $0.joined(), as: UTF8.self)] }.merging(["NONCE": [nonce]]) { $1 }
    let policy =
      "default-src 'none'; script-src 'nonce-\(nonce)'; style-src 'nonce-\(nonce)'; connect-src 'self'; img-src data:; "
      + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    return HTTPResponse(
      type: "text/html; charset=utf-8", headers: ["Content-Security-Policy": policy],
      body: .bytes(Array(Template(PackageResources.page_html).filled(words).utf8)))
  }

  private static func secret() -> String {
    (0..<2).map { _ in UInt64.random(in: .min ... .max).padded(to: 16, radix: 16) }.joined()
  }
}

extension HTTPResponse {
  fileprivate static func json(_ json: JSON) -> HTTPResponse {
    HTTPResponse(type: "application/json", body: .bytes(json.utf8))
  }
}

extension String {
  fileprivate func isHost(_ name: String) -> Bool {
    self == name || (hasPrefix(name + ":") && UInt16(dropFirst(name.count + 1)) != nil)
  }
}
