import SprocketCore

extension Modbus {
  /// What the current event writes. Keep one in the frame for each client that writes.
  ///
  /// A write is a command and not a level: it is sent once it is asked for, and nothing undoes it when the app ends.
  public struct Writes: CommandModel, Hashable, Sendable, Codable, CustomReflectable {
    @usableFromInline var commands: [WriteCommand] = []

    /// Makes a model that writes nothing.
    public init() {}

    /// Writes one value: a coil with function 5, a register with 6, and more than one register with 16. Unit 0 is a
    /// broadcast.
    /// - Parameter id: Any number, which comes back in the receipt.
    public mutating func write<Value>(_ value: Value, to point: Point<Value>, id: Int = 0) {
      commands.append(WriteCommand(id: id, request: Request(writing: value, to: point.field)))
    }

    /// Writes values side by side in one request, with function 15 or 16, even if there is only one.
    public mutating func write<Value>(_ values: some Collection<Value>, startingAt point: Point<Value>, id: Int = 0) {
      commands.append(WriteCommand(id: id, request: Request(writing: values, startingAt: point.field)))
    }

    /// The levels alone, of which there are none.
    public struct Summary: Equatable, Sendable {
      @inlinable init() {}

      @inlinable public static func == (left: Summary, right: Summary) -> Bool { true }
    }

    @inlinable public var summary: Summary { Summary() }
    @inlinable public var hasCommands: Bool { !commands.isEmpty }

    public mutating func clearCommands() {
      commands.removeAll(keepingCapacity: true)
    }

    // It is empty whenever anything but the driver sees it.
    private enum CodingKeys: CodingKey {}
    public var customMirror: Mirror { Mirror(self, children: [], displayStyle: .struct) }
  }
}

@usableFromInline struct WriteCommand: Hashable, Sendable {
  let id: Int
  /// Nil if it cannot be written.
  let request: Request?
}
