import SprocketKinds

/// GPIO chips as the kernel offers them. Levels here are electrical: active-low is applied above this seam.
///
/// Errors are `Fault`s that give the cause and the fix; the caller adds the pin's name.
package protocol GPIOHardware: AnyObject {
  /// Every chip once, whatever links point to it, and a fault for each that could not be opened.
  func chips() -> (found: [ChipInfo], unreadable: [Fault])

  /// The name of whatever holds a line, or nil if it is free.
  func holder(of offset: Int, on chip: ChipInfo) throws -> String?

  /// Whether a line is driving now, as one may that nothing holds.
  func isOutput(_ offset: Int, on chip: ChipInfo) throws -> Bool

  func requestInput(_ offset: Int, on chip: ChipInfo, _ options: InputOptions) throws -> any InputLine

  /// Makes lines outputs. The first level they drive is `levels`, where bit n belongs to `offsets[n]`.
  func requestOutputs(_ offsets: [Int], on chip: ChipInfo, levels: UInt64, _ options: OutputOptions) throws
    -> any OutputLines
}

package struct ChipInfo: Hashable, Sendable {
  package var path: String
  package var label: String
  /// The device that the chip belongs to, such as "44e07000.gpio".
  package var parent: String?
  package var lineCount: Int
  /// Whether its driver reports success for a write that never reached the chip.
  package var dropsErrors: Bool = false

  package init(path: String, label: String, parent: String? = nil, lineCount: Int) {
    self.path = path
    self.label = label
    self.parent = parent
    self.lineCount = lineCount
  }

  /// Whether a chip with this label is an expander whose driver takes a bias and does nothing with it.
  static func ignoresBias(label: String) -> Bool {
    ["mcp230", "mcp23s", "pcf857", "pca857", "pca967"].contains(where: label.lowercased().hasPrefix)
  }
}

package struct InputOptions {
  package var bias: Bias?
  /// With neither direction, the line needs no interrupt, and has only a level.
  package var reportsRising: Bool = true
  package var reportsFalling: Bool = true
  package var queueDepth: Int = 16

  package init() {}
}

package struct OutputOptions {
  package var bias: Bias?
  package var drive: PinSpec.Drive = .pushPull
  /// What a crash handler writes.
  package var safe: SafeLevels = SafeLevels()

  package init() {}
}

/// The safe levels of some lines, as bit masks. Lines in neither mask are left as they are.
package struct SafeLevels {
  /// The lines that are safe when off. They are written first.
  package var offMask: UInt64 = 0
  package var onMask: UInt64 = 0
  package var levels: UInt64 = 0
  /// Lines of a higher rank go off first, since they require the others.
  package var rank: Int = 0

  package init() {}
}

package struct RawEdge: Equatable {
  package var time: Instant
  package var isRising: Bool
  /// Counts this line's edges from 1, including those that the kernel dropped. Zero if they are not numbered.
  package var sequence: UInt32

  package init(time: Instant, isRising: Bool, sequence: UInt32) {
    self.time = time
    self.isRising = isRising
    self.sequence = sequence
  }
}

/// One requested input. It is released when the last reference goes.
package protocol InputLine: AnyObject {
  /// Readable while edges are queued. A line that reports none has no descriptor to watch.
  var descriptor: Int32 { get }

  /// The size of a queue that drops its newest edges without a sign, as libgpiod 1.6's does.
  /// Nil for one that drops its oldest and numbers them.
  var silentQueueDepth: Int? { get }

  func isHigh() throws -> Bool

  /// Takes queued edges without blocking, oldest first. Fewer than fit means that the queue is now empty.
  func readEdges(into buffer: UnsafeMutableBufferPointer<RawEdge>) throws -> Int
}

/// Outputs of one chip, requested together. They are released when the last reference goes.
package protocol OutputLines: AnyObject {
  /// Sets the lines in `mask` with one system call, and leaves the others alone.
  func write(_ levels: UInt64, mask: UInt64) throws
  /// The levels that the lines really have.
  func readBack() throws -> UInt64
}

extension DeviceHost {
  package var gpio: any GPIOHardware {
    shared((any GPIOHardware).self) { () -> any GPIOHardware in
      if let simulation { SimulatedGPIO(poller: simulation) } else { LinuxGPIO(consumer: programName) }
    }
  }
}
