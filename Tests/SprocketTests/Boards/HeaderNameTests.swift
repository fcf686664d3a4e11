import SprocketCore
import SprocketDrivers
import SprocketKinds
import SprocketSimulation
import Testing

@Suite struct HeaderNameTests {
  static let pi5 = Machine(compatible: ["raspberrypi,5-model-b", "brcm,bcm2712"], isLive: true)
  static let pi4 = Machine(compatible: ["raspberrypi,4-model-b", "brcm,bcm2711"], isLive: true)
  static let bone = Machine(compatible: ["ti,am335x-bone-black", "ti,am335x-bone", "ti,am33xx"], isLive: true)

  private func file(_ body: String, board: String = "auto", on machine: Machine = .none) -> WiringFile {
    WiringFile(SourceFile(path: "w.toml", text: "format = 1\nboard = '\(board)'\n\(body)"), on: machine)
  }

  private func lines(_ file: WiringFile) -> [String] {
    file.summary + file.plan.pins.map { $0.line?.description ?? "virtual" }
  }

  @Test(arguments: [
    "GPIO17", "gpio 17", "BCM17", " bcm_17 ", "GPIO017", "J8:11", "j8 : 11", "J8.11", "J8-11", "PIN11", "board 11",
  ])
  func everySpellingIsOnePinOnEachPi(name: String) {
    let found = [Self.pi5, Self.pi4, .none].flatMap { lines(file("[pins.a]\npin = '\(name)'", on: $0)) }
    #expect(found == ["pinctrl-rp1 line 17", "pinctrl-bcm2711 line 17", "pinctrl-rp1 line 17"])
  }

  @Test(arguments: ["P9_12", "P9.12", "p9:12", "GPIO1_28"], [[0, 1, 2, 3], [1, 2, 3, 0]])
  func aBeagleBonePinIsTheSameUnderBothBankOrders(name: String, order: [Int]) throws {
    let devices = ["44e07000.gpio", "4804c000.gpio", "481ac000.gpio", "481ae000.gpio"]
    let gpio = SimulatedGPIO(poller: SimulatedPoller())
    for (index, bank) in order.enumerated() {
      gpio.addChip(label: "gpio-\(32 * index)-\(32 * index + 31)", parent: devices[bank], lineCount: 32).line(28)
        .holder = "bank \(bank)"
    }
    let pin = try #require(file("[pins.a]\npin = '\(name)'", on: Self.bone).plan.pins.first)
    #expect(try LineFinder(gpio: gpio).holder(of: pin) == "bank 1")
  }

  @Test func autoWorksAwayFromAnyBoardForEveryBoardsNames() {
    #expect(lines(file("[pins.a]\npin = 'P9_12'")) == ["4804c000.gpio line 28"])
    #expect(lines(file("[pins.a]\npin = 'PH5'")) == ["300b000.pinctrl line 229"])
    #expect(lines(file("[pins.a]\npin = 'virtual'", on: Machine(compatible: [], isLive: true))) == ["virtual"])
  }

  @Test func aNamedBoardIsRefusedOnAnotherButCanBeCheckedAnywhere() {
    let body = "[pins.a]\npin = 'GPIO17'"
    #expect(lines(file(body, board: "Raspberry Pi 5", on: Self.pi5)) == ["pinctrl-rp1 line 17"])
    #expect(
      !file(body, board: "raspberry-pi-5", on: Machine(compatible: Self.pi4.compatible, isLive: false)).report.hasErrors
    )
    let refused = file(body, board: "raspberry-pi-5", on: Self.pi4).summary
    #expect(
      refused.map { $0.hasPrefix("2: the file is for a Raspberry Pi 5, but this machine is a Raspberry Pi 4 Model B") }
        == [true])
    #expect(
      file(body, on: Machine(compatible: ["acme,x"], isLive: true)).summary.first?.contains("an unknown board (acme,x)")
        == true)
  }

  @Test func aDescriptionsPathIsRelativeToTheWiringFile() {
    func read(_ board: String) -> WiringFile {
      WiringFile(
        SourceFile(path: "boards/wiring/w.toml", text: "format = 1\nboard = '\(board)'\n[pins.a]\npin = 'PH5'"))
    }
    #expect(lines(read("../orange-pi-zero-3.toml")) == ["300b000.pinctrl line 229"])
    #expect(
      read("none.toml").report.text.hasSuffix("boards/wiring/none.toml: cannot read it: no such file or directory"))
  }

  @Test(arguments: [
    ("pin = 11", #"4: pin 11 is ambiguous / write "J8:11" (which is GPIO17) or "GPIO11" (which is J8:23)"#),
    ("pin = 'J8:6'", #"4: J8:6 (GND) is a ground pin / use a GPIO pin; "GPIO6" is J8:31"#),
    ("pin = '3v3'", "4: J8:1 (3V3) is a power pin"), ("pin = 'GPIO28'", "4: a Raspberry Pi 5 has no pin 'GPIO28'"),
    ("pin = 'J811'", "has no pin 'J811'"), ("pin = 'GPIO0_17'", "has no pin"),
    ("pin = 17", #"ambiguous / write "GPIO17" (which is J8:11)"#), ("pin = 99", "a name that 'sprocket pinout' shows"),
    ("pin = 'GPOI17'", "has no pin 'GPOI17' / write a name such as"),
    ("pin = 'GPIO29'", "has no pin 'GPIO29' / write a name such as"),
    ("pin = 'virtaul'", "did you mean 'virtual'?"),
    ("pin = 'GPIO17'\n[pins.b]\npin = 'J8:11'", "5: 'b' and 'a' on line 3 are both J8:11 (GPIO17)"),
    ("pin = 'GPIO17'\n[pins.b]\nchip = 'pinctrl-rp1'\nline = 17", "are both J8:11 (GPIO17)"),
    ("pin = 'GPIO17'\n[ports.p]\nuart = 'uart9'", "a Raspberry Pi 5 has header, uart0, uart1, uart2, uart3 or uart4"),
    ("pin = 'GPIO17'\n[on.raspberry-pi-5]\n[on.raspberry_pi_5]", "6: 'raspberry_pi_5' is overridden twice"),
    ("pin = 'GPIO17'\n[on.raspberry-pi-4]", "did you mean 'raspberry-pi-4b'?"),
    ("pin = 'GPIO17'\n[on.raspberry-pi-4b.pins.a]\npin = 'J8:2'", "6: J8:2 (5V) is a power pin"),
    ("pin = 'GPIO17'\nbais = 'up'\n[on.raspberry-pi-4b.pins.a]\npin = 'J8:7'", "5: unknown key 'bais'"),
  ])
  func aMistakeOnABoardGivesOneError(keys: String, expected: String) {
    for machine in [Self.pi5, .none] {
      let file = file("[pins.a]\n\(keys)", on: machine)
      #expect(file.report.hasErrors && file.summary.map { $0.contains(expected) } == [true], "\(file.summary)")
    }
  }

  @Test func aHeaderNameNeedsABoard() {
    #expect(
      read("format = 1\n[pins.a]\npin = 'GPIO17'").summary.map { $0.hasSuffix(#"add board = "auto" below 'format'"#) }
        == [true])
  }

  @Test(arguments: [
    ("raspberry-pi-5", "pin = 'GPIO14'\n[ports.gps]\nuart = 'UART0'", "J8:8 (GPIO14) is also TX of port 'gps'"),
    (
      "raspberry-pi-4b", "pin = 'GPIO15'\n[ports.gps]\ndevice = '/dev/ttyS0'", "J8:10 (GPIO15) is also RX of port 'gps'"
    ),
    ("raspberry-pi-5", "pin = 'GPIO4'\n[ports.gps]\ndevice = '/dev/serial0'", "it is the debug connector"),
    ("raspberry-pi-5", "pin = 'GPIO2'\nbias = 'pull-down'", "has a fixed resistor"),
    ("radxa-rock-5b", "pin = 'PIN_7'\nbias = 'pull-up'", "the kernel of a Radxa ROCK 5B ignores 'bias'"),
    ("beaglebone-black", "pin = 'P8_3'", "the eMMC uses it"), ("jetson-orin-nano", "pin = 'PAC.06'", "pin multiplexer"),
  ])
  func whatMayBeWrongIsAWarning(board: String, keys: String, expected: String) {
    let file = file("[pins.a]\n\(keys)", board: board)
    file.check(against: [.output("a")] + file.plan.ports.map { .port($0.name) })
    #expect(!file.report.hasErrors && file.summary.map { $0.contains(expected) } == [true], "\(file.summary)")
  }

  @Test func anOverrideChangesOnlyWhatItGivesAndOnlyOnItsBoard() throws {
    let body = """
      [pins.a]
      pin = "GPIO17"
      active = "low"
      [ports.p]
      uart = "uart0"
      baud = 9600
      [on.raspberry-pi-4b]
      pins.A = { chip = "expander", line = 3 }
      ports.p.uart = "uart1"
      """
    let plans = [Self.pi5, Self.pi4].map { file(body, on: $0).plan }
    #expect(
      plans.map { "\($0.pins[0].title) \($0.pins[0].isActiveLow)" } == [
        "pin 'a' (pinctrl-rp1 line 17) true", "pin 'a' (expander line 3) true",
      ])
    #expect(plans.map { "\($0.ports[0].device) \($0.ports[0].baud)" } == ["/dev/ttyAMA0 9600", "/dev/ttyS0 9600"])
  }
}
