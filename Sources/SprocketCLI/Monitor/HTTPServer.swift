import CMicrohttpd
import Glibc
import Sprocket
import SprocketLinux

struct HTTPRequest {
  let method: String
  let path: String
  let body: [UInt8]
  let header: (String) -> String?
  let argument: (String) -> String?
}

struct HTTPResponse {
  enum Body {
    case bytes([UInt8])
    /// The start of a file.
    case file(File, count: Int)
  }

  var status: UInt32 = 200
  var type: String = "text/plain; charset=utf-8"
  var headers: [String: String] = [:]
  let body: Body

  static func refusal(_ status: UInt32, _ reason: String) -> HTTPResponse {
    HTTPResponse(status: status, body: .bytes(Array(reason.utf8)))
  }
}

/// libmicrohttpd on the loopback address, with a bound on everything that a client decides.
final class HTTPServer {
  private static let bodyLimit: Int = 1 << 20
  private static let headerLimit: Int = 32 << 10
  private static let connectionLimit: UInt32 = 32
  private static let idleSeconds: UInt32 = 15

  /// A request's body, as it arrives.
  private final class Upload {
    var bytes: [UInt8] = []
  }

  private let respond: @Sendable (HTTPRequest) -> HTTPResponse
  private var daemon: OpaquePointer?

  init(port: UInt16, respond: @escaping @Sendable (HTTPRequest) -> HTTPResponse) throws {
    self.respond = respond
    var address = sockaddr_in()
    (address.sin_family, address.sin_port) = (sa_family_t(AF_INET), port.bigEndian)
    address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
    let onRequest: MHD_AccessHandlerCallback = { server, connection, path, method, _, data, size, upload in
      guard let server, let connection, let path, let method, let size, let upload else { return .NO }
      return Unmanaged<HTTPServer>.fromOpaque(server).takeUnretainedValue()
        .take(connection, String(cString: method), String(cString: path), data, &size.pointee, &upload.pointee)
    }
    let onEnd: MHD_RequestCompletedCallback = { _, _, upload, _ in
      if let pointer = upload?.pointee { Unmanaged<Upload>.fromOpaque(pointer).release() }
      upload?.pointee = nil
    }
    let flags =
      MHD_USE_INTERNAL_POLLING_THREAD.rawValue | MHD_USE_THREAD_PER_CONNECTION.rawValue | MHD_USE_POLL.rawValue
    daemon = withUnsafePointer(to: address) { address in
      let options: [any CVarArg] = [
        MHD_OPTION.SOCK_ADDR.rawValue, address, MHD_OPTION.CONNECTION_LIMIT.rawValue, Self.connectionLimit,
        MHD_OPTION.CONNECTION_TIMEOUT.rawValue, Self.idleSeconds, MHD_OPTION.CONNECTION_MEMORY_LIMIT.rawValue,
        Self.headerLimit, MHD_OPTION.NOTIFY_COMPLETED.rawValue, unsafeBitCast(onEnd, to: OpaquePointer.self), 0,
        MHD_OPTION.END.rawValue,
      ]
      return withVaList(options) {
        MHD_start_daemon_va(flags, port, nil, nil, onRequest, Unmanaged.passUnretained(self).toOpaque(), $0)
      }
    }
    guard daemon != nil else { throw Fault(.other, "cannot listen on port \(port); choose another with --port") }
  }

  deinit {
    if let daemon { MHD_stop_daemon(daemon) }
  }

  var port: UInt16 { sprocket_daemon_port(daemon) }

  /// Called once for the headers, once for each piece of the body, and once more at its end.
  private func take(
    _ connection: OpaquePointer, _ method: String, _ path: String, _ data: UnsafePointer<CChar>?, _ size: inout Int,
    _ slot: inout UnsafeMutableRawPointer?
  ) -> MHD_Result {
    func value(_ kind: MHD_ValueKind) -> (String) -> String? {
      { MHD_lookup_connection_value(connection, kind, $0).map { String(cString: $0) } }
    }
    guard let upload = slot.map({ Unmanaged<Upload>.fromOpaque($0).takeUnretainedValue() }) else {
      slot = Unmanaged.passRetained(Upload()).toOpaque()
      let length = value(.HEADER_KIND)("Content-Length").map { Int($0) ?? .max } ?? 0
      return length <= Self.bodyLimit ? .YES : send(.refusal(413, "A request may be up to 1 MiB."), on: connection)
    }
    guard size == 0 else {
      upload.bytes += UnsafeRawBufferPointer(start: data, count: size)
      size = 0
      return upload.bytes.count <= Self.bodyLimit ? .YES : .NO
    }
    let request = HTTPRequest(
      method: method, path: path, body: upload.bytes, header: value(.HEADER_KIND),
      argument: value(.GET_ARGUMENT_KIND))
    return send(respond(request), on: connection)
  }

  private func send(_ response: HTTPResponse, on connection: OpaquePointer) -> MHD_Result {
    let made: OpaquePointer?
    switch response.body {
    case .bytes(var bytes): made = MHD_create_response_from_buffer(bytes.count, &bytes, .RESPMEM_MUST_COPY)
    // The library closes the descriptor that it is given.
    case .file(let file, let count):
      made = (try? systemCall { dup(file.raw) }.get()).flatMap { MHD_create_response_from_fd(count, $0) }
    }
    guard let made else { return .NO }
    defer { MHD_destroy_response(made) }
    let always = [
      "Content-Type": response.type, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff",
      "Referrer-Policy": "no-referrer",
    ]
    for (name, value) in always.merging(response.headers, uniquingKeysWith: { $1 }) {
      MHD_add_response_header(made, name, value)
    }
    return MHD_queue_response(connection, response.status, made)
  }
}
