import SprocketCore
import SprocketDrivers
import SprocketKinds
import SprocketLinux
import Testing

@Suite struct BoardDescriptionTests {
  @Test func theCompiledCopyIsNotStale() throws {
    let files = ["", "headers/"].flatMap { folder in
      Paths.entries(of: "boards/\(folder)").filter { $0.hasSuffix(".toml") }.map { folder + $0.dropLast(5) }
    }
    #expect(files.sorted() == compiledBoards.keys.sorted(), "run 'make boards'")
    for file in files {
      let isCurrent = try SourceFile(reading: "boards/\(file).toml", faultKind: .other).text == compiledBoards[file]
      #expect(isCurrent, "boards/\(file).toml has changed; run 'make boards'")
    }
    #expect(Boards.names.count == 15)
  }

  /// Reading a description also checks that no two pins share a line or a name.
  @Test(arguments: Boards.names) func everyDescriptionIsConsistent(name: String) throws {
    let board = try Boards.read(path: "boards/\(name).toml")
    #expect(board.systems != nil && board.uarts.allSatisfy { $0.controller != nil })
    #expect(!board.sources.isEmpty && !board.unverified.isEmpty && !board.uarts.isEmpty)
    #expect(
      [26, 40, 92].contains(board.pins.count) && Set(board.pins.map(\.kind)).isSuperset(of: [.gpio, .power, .ground]))
    #expect(Set(board.pins.compactMap { board.address(of: $0)?.chip }) == Set(board.chips.values))
    for pin in board.pins where pin.kind == .gpio {
      #expect((pin.names + [pin.position]).allSatisfy { board.pin(named: $0)?.position == pin.position })
      #expect(board.address(of: pin).flatMap(board.pin(at:))?.position == pin.position)
    }
    for uart in board.uarts {
      let kinds = [uart.tx, uart.rx].map { board.pin(named: $0)?.kind }
      #expect(uart.tx != uart.rx && !kinds.contains(.power) && !kinds.contains(.ground))
    }
    for string in board.compatible { #expect(Machine(compatible: [string, "soc"], isLive: true).board?.name == name) }
  }

  /// The pins' functions came from other sources than the buses did.
  @Test(arguments: Boards.names) func everyBusIsOnThePinsThatHaveItsFunction(name: String) throws {
    let board = try #require(Boards.named(name))
    #expect(Set(board.buses.map(\.kind)).isSuperset(of: ["i2c", "spi"]))
    for bus in board.buses {
      #expect(bus.kind == "one-wire" || bus.controller?.contains { $0 == "@" || $0 == "." } == true, "\(bus.name)")
      let positions = Array(bus.pins.values) + bus.channels.map(\.pin)
      #expect(Set(positions).count == positions.count)
      for (signal, position) in bus.pins {
        guard let function = board.pin(named: position)?.function, function.hasPrefix(bus.name) else { continue }
        #expect(["\(bus.name)_\(signal.lowercased())", "spi1_d0", "spi1_d1"].contains(function))
      }
      for channel in bus.channels where bus.name == "pwm0" {
        #expect(board.pin(named: channel.pin)?.function == "pwm0_\(channel.number)")
      }
    }
  }

  static let withSpeltNames = Boards.names.filter { $0 != "jetson-orin-nano" }

  /// Most names spell out their bank and offset, which gives a check that is independent of the numbers beside them.
  @Test(arguments: withSpeltNames) func eachLineIsTheOneThatItsNameSpells(
    name: String
  ) throws {
    let board = try #require(Boards.named(name))
    let banks = ["44e07000.gpio", "4804c000.gpio", "481ac000.gpio", "481ae000.gpio"]
    func letter(_ index: Int) -> String { String(UnicodeScalar(UInt8(65 + index))) }
    for pin in board.pins where pin.kind == .gpio {
      let line = try #require(board.address(of: pin))
      let spelt =
        switch name {
        case "beaglebone-black": "GPIO\(banks.firstIndex(of: line.chip) ?? -1)_\(line.offset)"
        case "orange-pi-5", "radxa-rock-5b": "\(line.chip.uppercased())_\(letter(line.offset / 8))\(line.offset % 8)"
        case "orange-pi-zero-3": "P\(letter(line.offset / 32))\(line.offset % 32)"
        default: "GPIO\(line.offset)"
        }
      #expect(pin.names.first == spelt)
    }
  }

  @Test func aDescriptionOfOnesOwnCanBuildOnABuiltInOne() throws {
    let text =
      "format = 1\ntitle = 'CM4 carrier'\ninclude = 'raspberry-pi-4b'\n[headers.X1]\n1 = { name = 'RELAY', chip = 'soc', line = 44 }"
    let board = try BoardDescription(name: "mine", source: SourceFile(path: "mine.toml", text: text))
    let lines = ["relay", "J8:11"].map { board.pin(named: $0).flatMap(board.address)?.description }
    #expect(lines == ["pinctrl-bcm2711 line 44", "pinctrl-bcm2711 line 17"] && board.compatible.isEmpty)
  }

  @Test(arguments: [
    ("[headers.A]\n2 = { kind = 'ground' }", "number them from 1"),
    ("[headers.A]\n1 = { chip = 'x' }", "'1' lacks 'line'"),
    ("[headers.A]\n1 = { chip = 'x', line = 0 }", "add that to [chips]"), ("", "it describes no pins"),
    (
      "include = 'raspberry-pi-5'\n[headers.A]\n1 = { chip = 'soc', line = 17 }",
      "J8:11 and A:1 are both pinctrl-rp1 line 17"
    ),
    (
      "include = 'raspberry-pi-5'\n[headers.A]\n1 = { name = 'gpio 4', chip = 'soc', line = 50 }",
      "are both called 'gpio 4'"
    ),
  ])
  func aMistakeInADescriptionIsReported(text: String, expected: String) {
    let error = fault {
      try BoardDescription(name: "mine", source: SourceFile(path: "mine.toml", text: "format = 1\n\(text)"))
    }
    #expect(error?.description.contains(expected) == true, "\(error?.description ?? "")")
  }
}
