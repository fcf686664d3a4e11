import SprocketCore
import SprocketDrivers
import SprocketKinds
import Testing

func read(_ text: String, claims: [Claim]? = nil) -> WiringFile {
  let file = WiringFile(SourceFile(path: "w.toml", text: text))
  if let claims { file.check(against: claims) }
  return file
}

extension WiringFile {
  /// Each diagnostic as "line: message / fix".
  var summary: [String] { report.diagnostics.map { "\($0.place?.line ?? 0): \($0.message) / \($0.fix)" } }
}

@Suite struct WiringFileTests {
  static let clean = """
    format = 1
    [pins.button]
    chip = "soc"
    line = 17
    active = "low"
    bias = "pull-up"
    debounce = "500us"
    queue-depth = 64
    [pins.pump]
    pin = "virtual"
    drive = "open-drain"
    interlock = ["button"]
    dead-time = "2s"
    max-on = "10min"
    [ports.meter]
    usb = { vendor = "0403", product = "6001", serial = "A1" }
    baud = 19200
    mode = "7E2"
    flow = "xon-xoff"
    rs485 = { rts = "low", after = "1ms" }
    exclusive = false

    """

  @Test func everyKeyReachesThePlan() throws {
    var button = PinSpec(name: "button", line: LineAddress(chip: "soc", offset: 17))
    (button.isActiveLow, button.bias, button.debounce, button.queueDepth) = (true, .pullUp, .microseconds(500), 64)
    var pump = PinSpec(name: "pump")
    (pump.drive, pump.interlock, pump.deadTime, pump.maxOn) = (.openDrain, ["button"], .seconds(2), .seconds(600))
    var meter = PortSpec(name: "meter", device: .usb(USBIdentity(vendor: 0x0403, product: 0x6001, serial: "A1")))
    (meter.baud, meter.dataBits, meter.parity, meter.stopBits) = (19_200, 7, .even, 2)
    (meter.flowControl, meter.rs485, meter.isExclusive) = (.xonXoff, PortSpec.RS485(), false)
    meter.rs485?.isRTSHighWhileSending = false
    meter.rs485?.delayAfter = ms(1)
    #expect(read(Self.clean).summary.isEmpty)
    #expect(read(Self.clean).plan == HardwarePlan(pins: [button, pump], ports: [meter]))
  }

  @Test func ordinaryVariationsReadAsTheCleanFileDoes() {
    let messy = """
      Format = "1"
      [ Pins . button ]
      CHIP\u{A0}= " soc "
      line = "17"
      Active = "LOW"
      bias = "Pull_Up"
      debounce = "0.5 ms"
      queue_depth = 64.0
      [Pins.pump]
      pin = " Virtual"
      drive = "open drain"
      interlock = "button"
      deadTime = "2 seconds"
      MAX_ON = "600s"
      [PORTS.meter]
      usb = { Vendor = 0x0403, product = 6001, serial = "A1" }
      baud = "19200"
      mode = "7-e-2"
      flow = "XON/XOFF"
      RS485 = { rts = "Low", after = "1000 us" }
      exclusive = "no"
      """
    #expect(read(messy).summary.isEmpty)
    #expect(read(messy).plan == read(Self.clean).plan)
  }

  @Test(arguments: ["crlf", "cr", "bom", "utf16le", "utf16be", "utf16 unmarked", "latin1"])
  func otherEncodingsAndLineEndsReadTheSame(form: String) {
    let text = "# 20 °C\n" + Self.clean
    let little = text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    let forms: [String: [UInt8]] = [
      "crlf": text.utf8.flatMap { $0 == 10 ? [13, 10] : [$0] }, "cr": text.utf8.map { $0 == 10 ? 13 : $0 },
      "bom": [0xEF, 0xBB, 0xBF] + text.utf8, "utf16le": [0xFF, 0xFE] + little, "utf16 unmarked": little,
      "utf16be": [0xFE, 0xFF] + text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] },
      "latin1": text.unicodeScalars.map { UInt8($0.value) },
    ]
    #expect(SourceFile(path: "w.toml", bytes: forms[form] ?? []).text == text)
  }

  @Test func aMistakeIsShownAsACompilerWould() {
    #expect(
      read("format = 1\n[pins.a]\npin = 'virtual'\n\tdebounce = 10").report.text == """
        w.toml:4:13: error: 'debounce' has no unit
          4 |  debounce = 10
            |             ^~
          fix: write "10ms", "10s" or "10min"
        """)
  }

  @Test func everyMistakeIsReportedAtOnce() {
    let text = """
      format = 1
      [pins.a]
      chip = "soc"
      line = 1
      debuonce = "1ms"
      bias = "sideways"
      [pins.b]
      chip = "SOC"
      line = 1
      interlock = "c"
      safe = "on"
      [pins.lmap]
      chip = "gpiochip0"
      line = -1
      [ports.p]
      mode = "9N1"
      """
    #expect(
      read(text, claims: [.input("a"), .output("b"), .output("lamp"), .port("p"), .port("gps")]).summary == [
        "5: unknown key 'debuonce' / did you mean 'debounce'?",
        #"6: 'bias' cannot be 'sideways' / write "pull-up", "pull-down" or "none""#,
        "7: 'b' and 'a' on line 2 are both SOC line 1 / give each its own pin",
        #"7: 'b' has a guard, which nothing enforces once the app has stopped / make it safe = "off""#,
        "10: 'b' is interlocked with 'c', which is not another pin in this file / did you mean 'a'?",
        "12: the app needs output 'lamp', which is not here / did you mean 'lamp' instead of 'lmap'?",
        "12: the app never uses 'lmap' / remove it, or check its spelling",
        "13: 'chip' cannot be 'gpiochip0' / chip numbers change between kernels; write the label that 'gpiodetect' shows in brackets",
        "14: 'line' cannot be -1 / write a whole number from 0 to 65535",
        #"15: port 'p' must name its device in exactly one way / give device = "/dev/ttyAMA0", uart = "header", usb = { vendor = "0403", product = "6001" } or tcp = "192.0.2.7:502""#,
        #"16: 'mode' cannot be '9N1' / write data bits (5 to 8), parity (N, E, O, M or S) and stop bits (1 or 2) in quotes: "8N1""#,
        #"0: the app needs port 'gps', which is not here / add [ports.gps] with, for example, device = "/dev/ttyUSB0""#,
      ])
  }

  @Test(arguments: [
    ("", "1: the file does not give its format"), ("format = 2\nnew = 1", "1: the file has format 2"),
    ("format = 1\n[pins.a]\npin = “virtual”", "3: TOML does not take curly quotes"),
    ("format = 1\n[pins.a]\npin = virtual", #"put text in quotes: "virtual""#),
    ("format = 1\n[pins.a]\npin = 'virtual'\n[pins.A]\npin = 'virtual'", "4: 'A' is already given as 'a' on line 2"),
    ("format = 1\n[pins.a]\npin = 'virtual'\ndead-time = '1s'", "2: 'a' has a dead time but no interlock"),
    ("format = 1\n[pins.a]\npin = 'virtual'\nmax-on = 0", "4: 'max-on' cannot be 0"),
    ("format = 1\n[pins.a]\npin = 'virtual'\nmin-on = '1min'", "4: there is no guard 'min-on'"),
    ("format = 1\n[pins.a]\npin = 'virtual'\nMax_Off = '1h'", "4: there is no guard 'Max_Off'"),
    ("format = 1\n[pins]\npin = 'virtual'\nactive = 'low'", "2: [pins] has no name / write [pins.NAME]"),
    ("format = 1\n[i2c]\nBus = 'virtual'\naddress = 0x44", "2: [i2c] has no name"),
    ("format = 1\n[ports]\ndevice = '/dev/a'\nbaud = 9600", "2: [ports] has no name"),
    ("format = 1\n[pins]\nlamp = 'GPIO17'", "write [pins.lamp], with its keys below"),
    ("format = 1\n[[pins.a]]\npin = 'virtual'", "2: 'a' cannot be a list"),
    ("format = 1\n[ports.a]\nusb = { vendor = 65536 }", "3: 'vendor' cannot be 65536"),
    (
      "format = 1\n[ports.a]\ndevice = '/dev/a'\n[ports.b]\ndevice = '/dev/a'",
      "4: 'b' and 'a' on line 2 are both /dev/a"
    ),
    ("format = 1\n[ports.a]\ndevice = '/dev/a'\nrs485 = true\nflow = 'rts-cts'", "4: RS-485 and RTS/CTS"),
    ("format = 1\n[pins.\"\\u001b[2J\"]\npin = 'virtual'", "cannot be a name"),
  ])
  func oneMistakeGivesOneError(text: String, expected: String) {
    let file = read(text)
    #expect(file.report.hasErrors && file.summary.count == 1 && file.summary[0].contains(expected), "\(file.summary)")
    #expect(!file.report.text.contains("\u{1B}"))
  }

  @Test func aKeyThatDoesNothingIsAWarningButAGuardThatDoesNothingIsAnError() {
    let idle = read("format = 1\n[pins.a]\npin = 'virtual'\ndebounce = '1ms'", claims: [.output("A")])
    #expect(!idle.report.hasErrors && idle.summary.count == 1)
    #expect(read("format = 1\n[pins.a]\npin = 'virtual'\nmax-on = '1s'", claims: [.input("a")]).report.hasErrors)
  }

  @Test(arguments: [
    String(repeating: "a.", count: 200_000) + "a = 1", "a = " + String(repeating: "[", count: 200_000),
    "[" + String(repeating: "'a'.", count: 32) + "a]", "a = " + String(repeating: "{b=", count: 33),
  ])
  func nestingPastTheLimitIsRefusedBeforeParsing(text: String) {
    #expect(read(text).summary.map { $0.contains("past the limit of 32") } == [true])
  }

  @Test func dotsAndBracketsInTextAndNumbersAreNoNesting() {
    let many = String(repeating: ".[", count: 100)
    let floats = Array(repeating: "1.5", count: 100).joined(separator: ",")
    #expect(
      read("format = 1 # \(many)\n[app]\na = '\(many)'\nb = \"\"\"\\\"\n\(many)\"\"\"\"\nc = [\(floats)]").summary
        .isEmpty)
  }

  @Test func aFileThatCannotBeReadOrIsTooLargeSaysSo() {
    func complaint(_ path: String) -> String? {
      fault { try SourceFile(reading: path, faultKind: .configuration) }?.description
    }
    #expect(complaint("/no/such.toml") == "/no/such.toml: cannot read it: no such file or directory")
    #expect(complaint("/") == "/: cannot read it: is a directory")
    #expect(complaint("/dev/zero") == "/dev/zero: it is over the limit of 1 MiB; is it the right file?")
  }
}

@Test func aFileInWindowsWesternEncodingKeepsItsLettersAndSigns() {
  #expect(SourceFile(path: "", bytes: [0x80, 0x20, 0xFC, 0x9C, 0x81, 0x21]).text == "€ üœ\u{FFFD}!")
  #expect(SourceFile(path: "", bytes: [0xFF, 0xFE, 0x61, 0, 0, 0xD8, 0x62, 0, 0x63]).text == "a\u{FFFD}b")
}
