import SprocketKinds

/// Finds the chip that a pin is on, and requests its line with errors that name the pin.
package final class LineFinder {
  private let gpio: any GPIOHardware
  private lazy var chips: (found: [ChipInfo], unreadable: [Fault]) = gpio.chips()

  package init(gpio: any GPIOHardware) {
    self.gpio = gpio
  }

  /// The name of whatever holds the pin's line, or nil if it is free.
  package func holder(of pin: PinSpec) throws -> String? {
    guard let line = pin.line else { return nil }
    return try naming([pin]) { try gpio.holder(of: line.offset, on: chip(of: line)) }
  }

  package func checkIsFree(_ pin: PinSpec) throws {
    guard let holder = try holder(of: pin) else { return }
    throw Fault(
      .unavailable,
      "\(pin.title): it is held by '\(holder.printable)'; stop that program, remove that overlay or use another pin")
  }

  /// Why a pin cannot be had, and the fix.
  func obstacle(to pin: PinSpec) -> String? {
    do { try checkIsFree(pin) } catch { return Fault(error).description }
    return nil
  }

  func label(of pin: PinSpec) -> String? {
    pin.line.flatMap { try? chip(of: $0) }?.label
  }

  package func isOutput(_ pin: PinSpec) throws -> Bool {
    guard let line = pin.line else { return false }
    return try naming([pin]) { try gpio.isOutput(line.offset, on: chip(of: line)) }
  }

  func dropsErrors(_ pin: PinSpec) -> Bool {
    pin.line.flatMap { try? chip(of: $0) }?.dropsErrors ?? false
  }

  /// Nil for a virtual pin.
  package func requestInput(_ pin: PinSpec, _ options: InputOptions) throws -> (any InputLine)? {
    guard let line = pin.line else { return nil }
    return try naming([pin]) { try gpio.requestInput(line.offset, on: chip(of: line), options) }
  }

  /// Nil for virtual pins. The pins are all on one chip.
  package func requestOutputs(_ pins: [PinSpec], levels: UInt64, _ options: OutputOptions) throws -> (any OutputLines)?
  {
    let lines = pins.compactMap(\.line)
    guard let first = lines.first else { return nil }
    return try naming(pins) {
      try gpio.requestOutputs(lines.map(\.offset), on: chip(of: first), levels: levels, options)
    }
  }

  private func chip(of line: LineAddress) throws -> ChipInfo {
    let matches = chips.found.filter {
      $0.label.isSameName(as: line.chip) || $0.parent?.isSameName(as: line.chip) == true
    }
    guard let chip = matches.first else { throw missing(line.chip) }
    guard matches.count == 1 else {
      let list = matches.map { "\($0.path) of device '\($0.parent ?? "unknown")'" }.joined(separator: ", ")
      throw Fault(.unavailable, "\(matches.count) chips match (\(list)); give 'chip' a name that only one has")
    }
    guard line.offset < chip.lineCount else {
      throw Fault(.unavailable, "that chip has only lines 0 to \(chip.lineCount - 1); correct 'line'")
    }
    return chip
  }

  private func missing(_ name: String) -> Fault {
    // A chip that cannot be opened cannot be asked for its label, so it may well be the one.
    if let obstacle = chips.unreadable.first { return obstacle }
    guard !chips.found.isEmpty else {
      return Fault(.unavailable, "this machine has no GPIO chip; run on the board, or use --simulate")
    }
    let labels = chips.found.map { "'\($0.label.printable)'" }.joined(separator: ", ")
    return Fault(.unavailable, "no GPIO chip is labelled '\(name)'; this machine has \(labels)")
  }
}

/// Runs `body`, and puts the pins' names before any fault.
@inline(__always) func naming<Result>(_ pins: @autoclosure () -> [PinSpec], _ body: () throws -> Result) throws
  -> Result
{
  do {
    return try body()
  } catch {
    throw Fault(error).naming(pins())
  }
}

extension Fault {
  @inline(never) fileprivate func naming(_ pins: [PinSpec]) -> Fault {
    Fault(kind, "\(pins.map(\.title).joined(separator: ", ")): \(self)")
  }
}
