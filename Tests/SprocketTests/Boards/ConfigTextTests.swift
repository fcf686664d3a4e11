import SprocketBoards
import SprocketDrivers
import Testing

@Suite struct ConfigTextTests {
  @Test(arguments: [
    ("gpio=27=op,dh", "gpio=27=op,dh", true), ("gpio=20-28,3=dh,op", "gpio=27=op,dh", true),
    ("gpio=27=op\n  GPIO = 27 = dh", "gpio=27=op,dh", true), ("gpio=27=op,dh\ngpio=0-27=a2", "gpio=27=op,dh", false),
    ("gpio=27=op,dl", "gpio=27=op,dh", false), ("#gpio=27=op,dh", "gpio=27=op,dh", false),
    ("gpio=28-2=op,dh", "gpio=27=op,dh", false), ("dtparam=audio=on,i2c", "dtparam=i2c_arm=on", true),
    ("dtparam=spi=on\ndtparam=spi=off", "dtparam=spi=on", false), ("enable_uart=0", "enable_uart=1", false),
    ("dtoverlay=spi1-3cs", "dtoverlay=spi1-2cs", true), ("dtoverlay=spi1-1cs", "dtoverlay=spi1-2cs", false),
    ("dtoverlay=pwm", "dtoverlay=pwm,pin=18,func=2", true), ("dtoverlay=pwm", "dtoverlay=pwm,pin=12,func=4", false),
    ("dtoverlay=pwm-2chan", "dtoverlay=pwm,pin=19,func=2", true), ("dtoverlay=uart0-pi5", "dtparam=uart0=on", true),
    ("dtoverlay=w1-gpio,gpiopin=17", "dtoverlay=w1-gpio", false),
    ("dtoverlay=miniuart-bt", "dtoverlay=disable-bt", true),
    ("[pi5]\nenable_uart=1", "enable_uart=1", false), ("[pi5]\n[pi4]\nenable_uart=1", "enable_uart=1", true),
    ("[cm4]\nenable_uart=1", "enable_uart=1", false), ("[none]\n[pi400]\nenable_uart=1", "enable_uart=1", false),
    ("[0x12345678]\n[all]\nenable_uart=1", "enable_uart=1", true), ("include Extra.txt", "enable_uart=1", true),
    ("include loop.txt", "enable_uart=1", false),
  ])
  func aPi400sConfigIsReadAsItsFirmwareWould(text: String, line: String, isThere: Bool) {
    let files = ["Extra.txt": "enable_uart=1", "loop.txt": "include loop.txt\ninclude loop.txt"]
    #expect(ConfigText(text, filters: ["pi4", "pi400"]) { files[$0] }.has(line) == isThere)
  }
}

@Suite struct ScreeningTests {
  @Test(arguments: ["\n", "  \n\t ", "\n\u{A0}\n"], ["é", "ж", "語"])
  func tomlPlusPlusIsNeverAskedWhetherALetterIsASpace(gap: String, letter: String) throws {
    let text = "format = 1\n[ports.a]\ndevice = \"\"\"/dev/\\\(gap)\(letter)\(letter)\"\"\"\n"
    let screened = try #require(Screening.screen(Report(SourceFile(path: "w.toml", text: text))))
    #expect(screened.contains("\\\(gap)\\U"))
    #expect(read(text).plan.ports.map(\.device.description) == ["/dev/\(letter)\(letter)"])
  }

  @Test func aBackslashStraightBeforeSuchALetterIsRefused() {
    #expect(
      read("format = 1\nboard = \"\"\"\\é\"\"\"").summary == [
        "2: a backslash cannot stand before 'é' / write two backslashes"
      ])
  }
}
