import SprocketCore

extension Serial {
  /// The port's levels, and an outbox of what the current event sends.
  ///
  /// The outbox is emptied once it has been rendered, so sending the same bytes twice sends them twice, and a frame
  /// that is kept, restored or reset sends nothing. A change of level takes effect before the same event's messages.
  public struct Model: CommandModel, Hashable, Sendable {
    /// A rate to use instead of the wiring file's. Messages of earlier events leave at the old rate first.
    public var baud: Int? {
      didSet {
        guard baud != oldValue, hasCommands else { return }
        if switchesBaud { add(rate: baud) } else { add(.lateBaud, UnsafeBufferPointer(start: nil, count: 0)) }
      }
    }
    /// The level of DTR, or nil to leave it as it is.
    public var dtr: Bool?
    /// The level of RTS, or nil to leave it as it is.
    public var rts: Bool?

    /// Commands end to end, each a kind, a length and that many bytes.
    @usableFromInline var outbox: ByteString = ByteString()

    /// Makes a model with an empty outbox.
    public init(baud: Int? = nil, dtr: Bool? = nil, rts: Bool? = nil) {
      self.baud = baud
      self.dtr = dtr
      self.rts = rts
    }

    /// Sends these very bytes, whole or not at all.
    @inlinable @inline(__always) public mutating func send(_ bytes: ByteString) {
      bytes.withBytes { add(.bytes, $0) }
    }

    /// Sends these very bytes, whole or not at all.
    public mutating func send(bytes: some Sequence<UInt8>) {
      send(ByteString(bytes))
    }

    /// Sends a message in the port's framing: with its line ending, its length, or its SLIP or COBS encoding.
    public mutating func send(framed message: ByteString) {
      message.withBytes { add(.framed, $0) }
    }

    /// Sets ``baud`` after what this event has sent so far has left, and ahead of what it sends next.
    public mutating func switchBaud(to rate: Int?) {
      if hasCommands, !switchesBaud {
        let earlier = outbox
        outbox.removeAll()
        add(rate: baud)
        outbox.append(contentsOf: earlier)
      }
      baud = rate
    }

    /// Holds the line in a break, after what was sent before and ahead of what is sent next.
    public mutating func sendBreak(for duration: Duration = .milliseconds(250)) {
      withUnsafeBytes(of: duration.clampedNanoseconds) { add(.lineBreak, $0.assumingMemoryBound(to: UInt8.self)) }
    }

    /// Asks for ``Status/modemLines``. Linux cannot wake a poller when they change, so they have to be asked for.
    public mutating func requestModemLines() {
      add(.modemLines, UnsafeBufferPointer(start: nil, count: 0))
    }

    /// The levels alone.
    public struct Summary: Equatable, Sendable {
      @usableFromInline let baud: Int?
      /// DTR and RTS as one number, which is quicker to compare than two optionals.
      @usableFromInline let lines: UInt16

      var dtr: Bool? { unsafeBitCast(lines, to: (Bool?, Bool?).self).0 }
      var rts: Bool? { unsafeBitCast(lines, to: (Bool?, Bool?).self).1 }

      @inlinable @inline(__always) public static func == (left: Summary, right: Summary) -> Bool {
        left.lines == right.lines && left.baud == right.baud
      }

      @inlinable init(of model: Model) {
        (baud, lines) = (model.baud, unsafeBitCast((model.dtr, model.rts), to: UInt16.self))
      }
    }

    @inlinable public var summary: Summary { Summary(of: self) }
    @inlinable public var hasCommands: Bool { outbox.count > 0 }

    @inlinable public mutating func clearCommands() {
      outbox.removeAll()
    }

    @frozen @usableFromInline enum Command: UInt8 { case bytes, framed, lineBreak, modemLines, baud, lateBaud }

    /// Whether the outbox says which rate each of its messages has. It then starts with one.
    var switchesBaud: Bool { outbox.first == Command.baud.rawValue }

    /// The wiring file's rate is written as no bytes.
    private mutating func add(rate: Int?) {
      withUnsafeBytes(of: rate ?? 0) {
        add(
          .baud,
          UnsafeRawBufferPointer(rebasing: $0.prefix(rate == nil ? 0 : $0.count)).assumingMemoryBound(to: UInt8.self))
      }
    }

    static func baud(in bytes: UnsafeRawBufferPointer) -> Int? {
      bytes.isEmpty ? nil : bytes.loadUnaligned(as: Int.self)
    }

    @inlinable static var headerSize: Int { 5 }

    @inlinable @inline(__always) mutating func add(_ command: Command, _ bytes: UnsafeBufferPointer<UInt8>) {
      outbox.append(lowest: Self.headerSize, of: UInt64(UInt32(bytes.count)) << 8 | UInt64(command.rawValue))
      outbox.append(buffer: bytes)
    }

    /// It changes nothing, and is mutating only so that the outbox is not copied.
    @inline(__always) mutating func forEachCommand(_ body: (Command, UnsafeRawBufferPointer) throws -> Void) rethrows {
      try outbox.withBytesInPlace { bytes in
        var next: UnsafeRawPointer = UnsafeRawPointer(bytes.baseAddress.unsafelyUnwrapped)
        let end: UnsafeRawPointer = next + bytes.count
        while next < end {
          let count: Int = Int(UInt32(littleEndian: next.loadUnaligned(fromByteOffset: 1, as: UInt32.self)))
          try body(next.load(as: Command.self), UnsafeRawBufferPointer(start: next + Self.headerSize, count: count))
          next += Self.headerSize &+ count
        }
      }
    }
  }
}

// Only the levels are stored or shown: the outbox is empty whenever anything but the driver sees the frame.
extension Serial.Model: Codable, CustomReflectable {
  private enum CodingKeys: CodingKey { case baud, dtr, rts }

  public var customMirror: Mirror {
    let levels: [(label: String?, value: Any?)] = [("baud", baud), ("dtr", dtr), ("rts", rts)]
    return Mirror(
      self, children: levels.compactMap { label, value in value.map { (label, $0) } }, displayStyle: .struct)
  }
}
