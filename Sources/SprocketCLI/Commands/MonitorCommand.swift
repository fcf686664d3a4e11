import Sprocket
import SprocketBoards
import SprocketLinux

extension Command {
  static let monitor: Command = Command(
    name: "monitor", operands: ["APP-OR-FILE"], summary: "look into a running app or a recording, in a browser",
    details: """
      It serves one page on this machine's loopback address, until Ctrl-C. From another machine:
        ssh -t -L 7357:127.0.0.1:7357 BOARD sudo sprocket monitor APP --port 7357
      """,
    flags: [Flag("--port", value: "NUMBER", help: "the port to listen on (any that is free)")]
  ) { arguments in
    guard let port = UInt16(arguments["--port"] ?? "0") else {
      throw Fault(.usage, "--port takes a number up to 65535")
    }
    let subject = arguments.operands[0]
    let isFile = Paths.isFile(subject) || subject.lowercased().hasSuffix(".jsonl")
    let app = isFile ? nil : try RunningApp(named: subject)
    let monitor = try Monitor(timeline: app.map(Timeline.init(watching:)) ?? Timeline(path: subject), app: app)
    let server = try HTTPServer(port: port, respond: monitor.respond)
    say("Open http://127.0.0.1:\(server.port)/?token=\(monitor.token)")
    withExtendedLifetime(server) { Semaphore().wait() }
    return 0
  }
}
