import Sprocket

/// Counts up and down, from two buttons or from commands on a serial console.
@main struct Counter: App {
  struct Frame: Equatable, Codable {
    var count: Int = 0
    var blinkPeriod: Duration?
    var isBeatOn: Bool = false
    var console: Serial.Model = Serial.Model()
  }

  enum Event: Codable {
    case up(Button.Event)
    case down(Button.Event)
    case console(Serial.Event)
    case blink(Ticker.Event)
  }

  var seed: Frame { Frame() }

  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
    switch event {
    case .up(.pressed): frame.add(1)
    case .down(.pressed): frame.add(-1)
    case .console(.received(let line)): frame.obey(line)
    case .console(.status(.tooLong)): frame.console.send("error\n")
    case .blink: frame.isBeatOn.toggle()
    default: break
    }
  }

  var wiring: some Wiring<Frame, Event> {
    Wire(Button("up"), event: Event.up)
    Wire(Button("down"), event: Event.down)
    Wire(Output("led"), model: { !$0.count.isMultiple(of: 2) })
    Wire(Output("beat"), model: \.isBeatOn)
    Wire(Ticker(), model: \.blinkPeriod, event: Event.blink)
    Wire(Serial("console", framing: .lines), model: \.console, event: Event.console)
  }
}

extension Counter.Frame {
  fileprivate mutating func add(_ step: Int) {
    count &+= step
    console.send("count \(count)\n")
  }

  fileprivate mutating func obey(_ line: [UInt8]) {
    switch line {
    case "inc": add(1)
    case "dec": add(-1)
    case "get": add(0)
    case "": break
    default:
      var scanner = ByteScanner(line)
      guard scanner.skip("blink "), let milliseconds = scanner.integer(UInt64.self), scanner.isAtEnd else {
        return console.send("error\n")
      }
      blinkPeriod = milliseconds == 0 ? nil : .milliseconds(milliseconds)
      if milliseconds == 0 { isBeatOn = false }
      console.send("ok\n")
    }
  }
}
