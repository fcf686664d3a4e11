import SprocketCore
import SprocketDrivers
import SprocketKinds
import Testing

/// What the drivers rely on from GPIO hardware. The same tests pass on the simulation and, in the lab, on libgpiod
/// 1.6 and 2.x, which is what lets a test on the simulation stand for the kernel.
@Suite(.serialized) struct GPIOContractTests {
  private func setUp(_ backend: Backend) throws -> (
    world: any TestHardware & FarEnds, gpio: any GPIOHardware, chip: ChipInfo
  ) {
    let world = try TestHardware.make(backend)
    try world.addChip()
    let matches = world.hardware.gpio.chips().found.filter { $0.label == world.label }
    try #require(matches.map(\.lineCount) == [8])
    return (world, world.hardware.gpio, matches[0])
  }

  private func edges(of line: any InputLine) throws -> [RawEdge] {
    try withUnsafeTemporaryAllocation(of: RawEdge.self, capacity: 64) { Array($0[..<(try line.readEdges(into: $0))]) }
  }

  @Test(arguments: Backend.withGPIO) func outputsStartAtTheirLevelsAndAMaskedWriteLeavesTheRest(backend: Backend) throws
  {
    let (world, gpio, chip) = try setUp(backend)
    let offsets = [6, 1, 4]
    let lines = try gpio.requestOutputs(offsets, on: chip, levels: 0b101, OutputOptions())
    #expect(try offsets.map(world.isHigh) == [true, false, true])
    try lines.write(0b010, mask: 0b010)
    #expect(try offsets.map(world.isHigh) == [true, true, true])
    try lines.write(0, mask: 0b100)
    #expect(try offsets.map(world.isHigh) == [true, true, false])
    withExtendedLifetime(lines) {}
  }

  @Test(arguments: Backend.withGPIO, [PinSpec.Drive.openDrain, .openSource])
  func anOpenOutputDrivesOneLevelAndLeavesTheOtherToTheWire(backend: Backend, drive: PinSpec.Drive) throws {
    let (world, gpio, chip) = try setUp(backend)
    let driven = drive == .openSource
    var options = OutputOptions()
    options.drive = drive
    try world.drive(2, high: !driven)
    let lines = try gpio.requestOutputs([2], on: chip, levels: driven ? 1 : 0, options)
    #expect(try world.isHigh(2) == driven)
    try lines.write(driven ? 0 : 1, mask: 1)
    for wire in [driven, !driven] {
      try world.drive(2, high: wire)
      #expect(try world.isHigh(2) == wire)
    }
    withExtendedLifetime(lines) {}
  }

  @Test(arguments: Backend.withGPIO) func aLineHasOneHolderUntilItIsReleased(backend: Backend) throws {
    let (world, gpio, chip) = try setUp(backend)
    var line: (any InputLine)? = try gpio.requestInput(3, on: chip, InputOptions())
    #expect(try [gpio.holder(of: 3, on: chip), gpio.holder(of: 2, on: chip)] == ["sprocket", nil])
    #expect(fault { try gpio.requestOutputs([2, 3], on: chip, levels: 0, OutputOptions()) }?.kind == .unavailable)
    withExtendedLifetime(line) {}
    line = nil
    #expect(try [gpio.holder(of: 3, on: chip), gpio.holder(of: 2, on: chip)] == [nil, nil])
    withExtendedLifetime(world) {}
  }

  @Test(arguments: Backend.withGPIO) func biasIsAppliedBeforeTheFirstRead(backend: Backend) throws {
    let (world, gpio, chip) = try setUp(backend)
    for bias in [Bias.pullUp, .pullDown] {
      var options = InputOptions()
      options.bias = bias
      #expect(try gpio.requestInput(5, on: chip, options).isHigh() == (bias == .pullUp))
    }
    withExtendedLifetime(world) {}
  }

  @Test(arguments: Backend.withGPIO) func edgesComeInOrderStampedByThePollersClock(backend: Backend) throws {
    let (world, gpio, chip) = try setUp(backend)
    let line = try gpio.requestInput(5, on: chip, InputOptions())
    #expect(try edges(of: line).isEmpty && world.readiness(of: line.descriptor, for: .reading, waits: false).isEmpty)
    var bounds = [world.poller.now]
    for high in [true, false, true] {
      try world.drive(5, high: high)
      bounds.append(world.poller.now)
    }
    #expect(try world.readiness(of: line.descriptor, for: .reading) == .reading)
    let seen = try edges(of: line)
    try #require(seen.map(\.isRising) == [true, false, true])
    #expect(seen.indices.allSatisfy { (bounds[$0]...bounds[$0 + 1]).contains(seen[$0].time) })
    #expect(seen.map(\.sequence) == (line.silentQueueDepth == nil ? [1, 2, 3] : [0, 0, 0]))
    #expect(try line.isHigh() && edges(of: line).isEmpty)
  }

  @Test(arguments: Backend.withGPIO, [true, false]) func oneDirectionCanBeChosen(backend: Backend, rising: Bool) throws
  {
    let (world, gpio, chip) = try setUp(backend)
    var options = InputOptions()
    (options.reportsRising, options.reportsFalling) = (rising, !rising)
    let line = try gpio.requestInput(0, on: chip, options)
    for step in 0..<4 { try world.drive(0, high: step % 2 == 0) }
    #expect(try edges(of: line).map(\.isRising) == [rising, rising])
  }

  @Test(arguments: Backend.withGPIO) func anOverflowDropsTheOldestAndShowsItOrTheNewestSilently(backend: Backend) throws
  {
    let (world, gpio, chip) = try setUp(backend)
    var options = InputOptions()
    options.queueDepth = 30
    let line = try gpio.requestInput(7, on: chip, options)
    for step in 0..<101 { try world.drive(7, high: step % 2 == 0) }
    let seen = try edges(of: line)
    if line.silentQueueDepth == nil {
      #expect(seen.map(\.sequence) == Array(70...101) && seen.last?.isRising == true)
    } else {
      #expect(seen.count == 16 && line.silentQueueDepth == 16 && seen.last?.isRising == false)
    }
    #expect(try edges(of: line).isEmpty && line.isHigh())
  }

  @Test(arguments: Backend.withGPIO) func aRemovedChipHangsUpAndEveryUseOfItIsAFault(backend: Backend) throws {
    let (world, gpio, chip) = try setUp(backend)
    let input = try gpio.requestInput(0, on: chip, InputOptions())
    let output = try gpio.requestOutputs([1], on: chip, levels: 0, OutputOptions())
    try world.removeChip()
    #expect(try world.readiness(of: input.descriptor, for: .reading).contains(.hangUp))
    let gone = Fault(.unavailable, "its chip has gone; reconnect it and start again")
    #expect(
      [fault { try edges(of: input) }, fault(input.isHigh), fault { try output.write(1, mask: 1) }] == [
        gone, gone, gone,
      ])
    #expect(!gpio.chips().found.contains(chip))
  }
}
