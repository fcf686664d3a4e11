import SprocketSimulation

/// The disk that a bench keeps `Stored` state on, in memory. Give one to two benches in turn to test a restart.
public final class BenchDisk: Sendable {
  package let simulated: SimulatedDisk = SimulatedDisk()

  /// Makes an empty disk.
  public init() {}

  /// The text of a file, such as `totals.json`. Set it to plant an old or a damaged one.
  public subscript(name: String) -> String? {
    get { simulated.state.withLock { $0.files[name] }.map { String(decoding: $0, as: UTF8.self) } }
    set {
      let bytes = newValue.map { Array($0.utf8) }
      simulated.state.withLock { ($0.files[name], $0.durable[name]) = (bytes, bytes) }
    }
  }

  /// The names of the files, in order.
  public var names: [String] { simulated.state.withLock { $0.files.keys.sorted() } }

  /// How many times a file has been written.
  public var writeCount: Int { simulated.state.withLock { $0.writeCount } }

  /// Whether writes fail for lack of room.
  public var isFull: Bool {
    get { fails(as: .full) }
    set { set(DiskError(.full, "no space left on device"), newValue) }
  }

  /// Whether writes fail as they do once the kernel has given up on an SD card.
  public var isReadOnly: Bool {
    get { fails(as: .readOnly) }
    set { set(DiskError(.readOnly, "read-only file system"), newValue) }
  }

  private func fails(as kind: DiskError.Kind) -> Bool { simulated.state.withLock { $0.failure?.kind == kind } }

  private func set(_ error: DiskError, _ isFailing: Bool) {
    simulated.state.withLock { if isFailing || $0.failure == error { $0.failure = isFailing ? error : nil } }
  }
}
