import SprocketParts
import SprocketTesting
import Testing

@Suite struct OutputPartTests {
  @Test func anLCDIsSentOnlyTheCharacterThatChanged() throws {
    let bench = try showing(HD44780("it", columns: 20, rows: 4), "Air 21.5°\n\nthird\nfourth é")
    let chip = try bench.chip("it", as: HD44780.Simulated.self)
    #expect(chip.lines == ["Air 21.5°", "", "third", "fourth ?"] && chip.isLit)
    _ = chip.takeWrites()
    let said = bench.trace()
    bench.show("Air 21.6°\n\nthird\nfourth é")
    #expect(said.value == ["it │Air 21.6°           │"])
    // The address 0x87 and then "6", each in two halves that are clocked by bit 2.
    #expect(chip.takeWrites() == [[0x88, 0x8C, 0x88, 0x7C, 0x78], [0x39, 0x3D, 0x39, 0x6D, 0x69]])
    #expect(chip.picture[1] == "│Air 21.6°           │")
  }

  @Test func anLCDCutsOffWhatDoesNotFitAndShowsNoControlCharacter() throws {
    let bench = try showing(HD44780("it"), DisplayText("0123456789abcdefXYZ\n\u{1B}[2J\nthird", isLit: false))
    let chip = try bench.chip("it", as: HD44780.Simulated.self)
    #expect(chip.lines == ["0123456789abcdef", "?[2J"] && !chip.isLit)
  }

  @Test(arguments: [(64, 1), (32, 2), (64, 3)]) func anOLEDIsSentOnlyTheColumnsThatChanged(height: Int, scale: Int)
    throws
  {
    let bench = try showing(SSD1306("it", height: height, scale: scale), "21.5°\nok")
    let chip = try bench.chip("it", as: SSD1306.Simulated.self)
    #expect(chip.lines.filter { !$0.isEmpty } == ["21.5°", "ok"])
    _ = chip.takeWrites()
    bench.show("21.6°\nok")
    let pixels = chip.takeWrites().filter { $0[0] == 0x40 }.map { $0.count - 1 }
    #expect(chip.lines[0] == "21.6°" && pixels.count <= scale && pixels.allSatisfy { $0 <= 5 * scale })
  }

  @Test func everyCharacterOfTheFontIsDifferent() throws {
    let all = (0x21...0x7E).map { String(UnicodeScalar(UInt8($0))) } + ["°"]
    let lines = stride(from: 0, to: all.count, by: 19).map { all[$0..<$0 + 19].joined() }
    let bench = try showing(SSD1306("it"), DisplayText(lines.joined(separator: "\n")))
    #expect(try Array(bench.chip("it", as: SSD1306.Simulated.self).lines.prefix(5)) == lines)
  }

  @Test func aDisplayThatLosesPowerIsDrawnAgain() throws {
    let (lcd, oled) = (try showing(HD44780("it"), "hello"), try showing(SSD1306("it"), "hello"))
    for bench in [lcd, oled] {
      try bench.chip("it").reset()
      bench.advance(by: .seconds(2))
      #expect(bench.takeHeard().map(\.failure) == [nil, .wasReset, nil])
      #expect(try bench.chip("it").picture[1].hasPrefix("│hello "))
    }
  }

  @Test func aModelThatChangesFasterThanTheChipSkipsToTheLatest() throws {
    let bench = try showing(HD44780("it"), "")
    let chip = try bench.chip("it", as: HD44780.Simulated.self)
    _ = chip.takeWrites()
    for count in 1...1000 { bench.change { $0 = "\(count)" } }
    bench.advance(by: ms(100))
    #expect(chip.lines[0] == "1000" && chip.takeWrites().count < 10)
  }

  @Test func aPCA9685LowersBeforeItRaisesAndIsOffAfterAStop() throws {
    let bench = try showing(PCA9685("it"), [0, 0.25, 1])
    let chip = try bench.chip("it", as: PCA9685.Simulated.self)
    #expect(chip.duties.prefix(4) == [0, 0.25, 1, 0])
    _ = chip.takeWrites()
    bench.show([0.5, 0, 1])
    #expect(chip.takeWrites() == [[10, 0, 0, 0, 0x10], [6, 0, 0, 0, 0x08]])
    // The stop comes while a write is under way, which must not land after the safe one.
    bench.change { $0 = [1, 1, 1, 1] }
    bench.stop()
    #expect(chip.duties.allSatisfy { $0 == 0 } && chip.takeWrites().last == [0xFD, 0x10])
  }

  @Test(arguments: [(-1, 0), (0.4, 0.4), (7, 1), (.nan, 0)] as [(Double, Double)])
  func aDutyIsHeldToItsRange(model: Double, duty: Double) throws {
    let bench = try showing(HardwarePWM("it"), 0.5)
    bench.show(model)
    #expect(try bench.chip("it", as: HardwarePWM.Simulated.self).duty == duty)
  }

  @Test func aChannelThatIsResetGetsItsDutyBackThoughTheModelStaysTheSame() throws {
    let (fan, servo) = (try showing(HardwarePWM("it"), 0.5), try showing(Servo("it"), 90))
    let chips = [try fan.chip("it", as: HardwarePWM.Simulated.self), try servo.chip("it", as: Servo.Simulated.self)]
    let duties = chips.map(\.duty)
    func advance() {
      fan.advance(by: .seconds(11))
      servo.advance(by: .seconds(11))
    }
    advance()
    #expect(fan.takeHeard() == [PartStatus()] && servo.takeHeard() == [PartStatus()])
    for chip in chips { chip.reset() }
    advance()
    #expect(chips.map(\.duty) == duties && !duties.contains(0))
    #expect(
      fan.takeHeard().map(\.failure) == [.wasReset, nil] && servo.takeHeard().map(\.failure) == [.wasReset, nil])
  }

  @Test func aChannelThatReturnsGetsTheLatestDutyAndStopsAtItsSafeOne() throws {
    let board = BoardSource.text("format = 1\n[pwm.it]\nchip = 'c'\nchannel = 0\nfrequency = '1kHz'\nsafe = '40%'")
    let bench = try showing(HardwarePWM("it"), 0.5, board: board)
    let chip = try bench.chip("it", as: HardwarePWM.Simulated.self)
    chip.fault = .unplugged
    bench.show(0.6)
    bench.show(0.7)
    chip.fault = nil
    bench.advance(by: .seconds(3))
    #expect(chip.duty == 0.7 && bench.takeHeard().map(\.isWorking) == [true, false, true])
    bench.stop()
    #expect(chip.duty == 0.4)
  }

  @Test(arguments: [(0, 0.05), (90, 0.075), (999, 0.1), (nil, 0), (.nan, 0)] as [(Double?, Double)])
  func aServosAngleIsAPulse(angle: Double?, duty: Double) throws {
    let bench = try showing(Servo("it"), angle)
    let chip = try bench.chip("it", as: Servo.Simulated.self)
    #expect(isNear(chip.duty, duty, within: 1e-9))
    #expect(duty == 0 ? chip.degrees == nil : isNear(chip.degrees, min(angle ?? 0, 180)))
  }

  @Test func aServoAtAFansFrequencyIsRefused() {
    let board = BoardSource.text("format = 1\n[pwm.it]\npin = 'virtual'\nfrequency = '25kHz'")
    let reported = failures { _ = try showing(Servo("it"), 90, board: board) }
    #expect(reported.first?.contains("give it frequency = \"50Hz\"") == true)
  }
}
