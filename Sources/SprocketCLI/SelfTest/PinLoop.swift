import Glibc
import Sprocket
import SprocketKinds

/// The checks of two pins that a wire joins.
struct PinLoop {
  private static let edgeCount: Int = 100
  private static let settling: Duration = .milliseconds(5)

  private let rig: SelfTestRig
  private let finder: LineFinder

  /// Refuses pins that something else holds.
  init(_ rig: SelfTestRig) throws {
    (self.rig, finder) = (rig, LineFinder(gpio: rig.host.gpio))
    for pin in [rig.output, rig.input] { try finder.checkIsFree(pin) }
  }

  /// A Raspberry Pi goes on driving an output that has been released.
  func letGo() {
    for pin in [rig.output, rig.input] { _ = try? listen(on: pin, bias: .pullDown) }
  }

  /// Both pins get each bias, so that their resistors do not pull against each other.
  func checkBias() throws -> Outcome {
    let board = rig.file.board
    if let board, board.ignoresBias { return Outcome(.skipped, "the kernel of \(board.titleWithArticle) ignores it") }
    if let fixed = [rig.output, rig.input].first(where: { $0.line.flatMap { board?.pin(at: $0) }?.fixedBias != nil }) {
      return Outcome(.skipped, "\(rig.title(of: fixed)) has a fixed resistor")
    }
    for bias in [Bias.pullUp, .pullDown] {
      let lines = try [rig.output, rig.input].map { try listen(on: $0, bias: bias) }
      sleepThread(for: Self.settling)
      guard try lines.allSatisfy({ try $0.isHigh() == (bias == .pullUp) }) else {
        return Outcome(
          .failed, "a \(bias.rawValue) has no effect: the kernel ignores bias, or something else is connected")
      }
    }
    return Outcome(.ok, "a pull-up reads high, and a pull-down low")
  }

  /// The input is pulled against each level, so that only the wire can make it follow.
  func checkLevels() throws -> Outcome {
    let output = try drive()
    let seen = try [false, true].map { isHigh in
      let input = try listen(on: rig.input, bias: isHigh ? .pullDown : .pullUp)
      try output.write(isHigh ? 1 : 0, mask: 1)
      defer { try? output.write(0, mask: 1) }
      sleepThread(for: Self.settling)
      return try input.isHigh()
    }
    let (from, to) = (rig.title(of: rig.output), rig.title(of: rig.input))
    if seen == [false, true] { return Outcome(.ok, "the input follows the output") }
    let cause =
      seen == [true, false]
      ? "\(to) follows its own resistor, and not the output: no wire joins it to \(from)"
      : "\(to) stays \(seen[0] ? "high" : "low"): it is shorted, or it ignores bias and no wire joins it to \(from)"
    return Outcome(.failed, cause + (rig.file.board?.outputCaution.map { ". Mind the output: \($0)" } ?? ""))
  }

  func checkEdges() throws -> Outcome {
    let output = try drive()
    let input = try listen(on: rig.input, bias: .pullDown, hearsEdges: true)
    _ = try edges(of: input, within: Self.settling)
    var delays: [Int64] = []
    for number in 1...Self.edgeCount {
      let (isRising, written) = (number % 2 == 1, Instant.monotonic)
      try output.write(isRising ? 1 : 0, mask: 1)
      let found = try edges(of: input, within: .seconds(2))
      guard found.map(\.isRising) == [isRising] else {
        let what =
          found.isEmpty
          ? "never came: the pin's interrupt does not work; use 'poll'" : "was misread; is the wire loose?"
        return Outcome(.failed, "edge \(number) of \(Self.edgeCount) \(what)")
      }
      delays.append((found[0].time.nanoseconds - written.nanoseconds) / 1000)
    }
    delays.sort()
    return Outcome(
      .ok,
      "\(delays.count) of \(Self.edgeCount) came, \(delays[delays.count / 2]) µs after the write, "
        + "and \(delays.last ?? 0) µs at worst"
    )
  }

  /// A second process drives the output high, and gets SIGSEGV. With both pins pulled up, only a write makes an edge.
  func checkCrash() throws -> Outcome {
    let input = try listen(on: rig.input, bias: .pullUp, hearsEdges: true)
    let child = try startHolder()
    let deadline = Instant.monotonic + .seconds(30)
    var isOn = false
    while !isOn, Instant.monotonic < deadline {
      sleepThread(for: .milliseconds(50))
      isOn = (try? finder.holder(of: rig.output) != nil && input.isHigh()) == true
    }
    while (try? edges(of: input, within: .milliseconds(200)))?.isEmpty == false, Instant.monotonic < deadline {}
    child.send(signal: SIGSEGV)
    let status = try child.wait()
    guard isOn, status == 128 + SIGSEGV else {
      return Outcome(.failed, "the process that was to crash did not switch the output on")
    }
    let hasMoved = try !edges(of: input, within: .milliseconds(500)).isEmpty
    guard try input.isHigh() else { return Outcome(.ok, "the output went off at SIGSEGV, and stayed off") }
    return hasMoved
      ? Outcome(.ok, "the output went off at SIGSEGV; then this kernel let it float, so a load needs a resistor")
      : Outcome(.failed, "the output stayed on after SIGSEGV")
  }

  private func startHolder() throws -> Subprocess.Child {
    var noCore = rlimit()
    systemCall { setrlimit(Int32(RLIMIT_CORE.rawValue), &noCore) }
    var pin = rig.output
    pin.bias = .pullUp
    let wiring = try File(inMemory: "wiring")
    try wiring.write(Array("format = 1\n\(PinSpec.safeTables(of: [pin]))".utf8))
    let words = ["pins", "set", pin.name, "on", "--for", "60s", "--board", "/proc/self/fd/0"]
    return try Subprocess(["env", "SWIFT_BACKTRACE=enable=no", Paths.resolve("/proc/self/exe") ?? "sprocket"] + words)
      .start(streams: [STDIN_FILENO: wiring, STDERR_FILENO: File(replacing: "/dev/null")])
  }

  private func listen(on pin: PinSpec, bias: Bias, hearsEdges: Bool = false) throws -> any InputLine {
    var options = InputOptions()
    (options.bias, options.reportsRising, options.reportsFalling) = (bias, hearsEdges, hearsEdges)
    guard let line = try finder.requestInput(pin, options) else { throw Fault(.other, "\(pin.title) is virtual") }
    return line
  }

  /// The output, low at first and after a crash.
  private func drive() throws -> any OutputLines {
    var options = OutputOptions()
    options.safe.offMask = 1
    guard let lines = try finder.requestOutputs([rig.output], levels: 0, options) else {
      throw Fault(.other, "\(rig.output.title) is virtual")
    }
    return lines
  }

  private func edges(of line: any InputLine, within wait: Duration) throws -> [RawEdge] {
    guard waitToRead(line.descriptor, atMost: wait) else { return [] }
    return try Array(unsafeUninitializedCapacity: 16) { buffer, count in count = try line.readEdges(into: buffer) }
  }
}

/// Whether there is something to read.
func waitToRead(_ descriptor: Int32, atMost wait: Duration) -> Bool {
  var entry = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
  return systemCall { poll(&entry, 1, Int32(wait / .milliseconds(1))) } == .success(1)
}
