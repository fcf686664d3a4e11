import Glibc
import SprocketKinds

/// One channel, through sysfs.
final class LinuxPWM: PartTransport {
  /// How often to try a new channel's files, 20 ms apart. They are root's until udev has run.
  private static let triesForUdev: Int = 100

  /// Kept open, so that setting and checking the channel allocate nothing.
  private struct Files {
    let duty: SysfsFile
    let readDuty: SysfsFile
    let readPeriod: SysfsFile
    let readEnable: SysfsFile
  }

  private let spec: PWMSpec
  private let chipFolder: String
  private var files: Files?
  private var isSetUp: Bool = false
  private var folder: String { "\(chipFolder)/pwm\(spec.channel)" }

  init(_ spec: PWMSpec) throws {
    (self.spec, chipFolder) = (spec, try spec.chipFolder())
  }

  func open() throws {
    guard files == nil else { return }
    guard try spec.chipFolder() == chipFolder else {
      throw Fault(.other, "its chip has come back under another number, which its safe state does not know; restart")
    }
    // A channel that is exported already is adopted.
    if Paths.resolve(folder) == nil { try write("\(spec.channel)", to: chipFolder + "/export") }
    let paths: [String] = ["period", "duty_cycle", "polarity", "enable"].map { "\(folder)/\($0)" }
    for _ in 0..<Self.triesForUdev {
      guard paths.contains(where: { access($0, W_OK) != 0 && errno == EACCES }) else { break }
      usleep(20_000)
    }
    let path: String = folder + "/duty_cycle"
    do throws(Errno) {
      files = Files(
        duty: try SysfsFile(path, isWritten: true), readDuty: try SysfsFile(path),
        readPeriod: try SysfsFile(folder + "/period"), readEnable: try SysfsFile(folder + "/enable"))
    } catch {
      throw Self.failure(error, writing: path)
    }
    isSetUp = false
  }

  /// A transfer that reads is a check of the channel. Any other sets its duty.
  func carry(_ transfer: PartTransfer) throws {
    guard let files = files.take() else { throw PartFailure.unavailable }
    if transfer.count > 0 { try check(files, transfer) } else { try set(files.duty, transfer) }
    self.files = files
  }

  private func check(_ files: Files, _ transfer: PartTransfer) throws {
    func expect(_ number: Int64, in file: SysfsFile) throws {
      // The transfer's buffers are only borrowed: a check is not traffic for a recording.
      defer { transfer.prepare(reading: 1) }
      do { try file.read(into: &transfer.received) } catch { throw Self.failure(error, writing: file.path) }
      transfer.send(line: number)
      guard transfer.received.starts(with: transfer.sent) else { throw PWMSpec.wasChanged }
    }
    try expect(1, in: files.readEnable)
    try expect(spec.period, in: files.readPeriod)
    try expect(spec.nanoseconds(for: transfer.value), in: files.readDuty)
  }

  private func set(_ duty: SysfsFile, _ transfer: PartTransfer) throws {
    if !isSetUp { try setPeriodAndPolarity() }
    transfer.send(line: spec.nanoseconds(for: transfer.value))
    do { try duty.write(transfer.sent) } catch { throw Self.failure(error, writing: duty.path) }
    if !isSetUp { try write("1", to: folder + "/enable") }
    isSetUp = true
  }

  /// The order of these writes matters. The kernel refuses any that leaves the duty above the period, or the period 0.
  private func setPeriodAndPolarity() throws {
    func current(_ file: String) -> String { SysfsFile.line(at: "\(folder)/\(file)") ?? "" }
    if current("period") != "\(spec.period)" {
      if Int64(current("duty_cycle")) ?? 0 > spec.period { try write("0", to: folder + "/duty_cycle") }
      try write("\(spec.period)", to: folder + "/period")
    }
    guard current("polarity") == "inversed" else { return }
    if current("enable") == "1" { try write("0", to: folder + "/enable") }
    try write("normal", to: folder + "/polarity")
  }

  private func write(_ text: String, to path: String) throws {
    do { try SysfsFile(path, isWritten: true).write(Array((text + "\n").utf8)) } catch {
      throw Self.failure(error, writing: path)
    }
  }

  static func checkMayWrite(_ path: String) throws {
    if case .failure(let error) = systemCall({ access(path, W_OK) }) { throw failure(error, writing: path) }
  }

  private static func failure(_ error: Errno, writing path: String) -> any Error {
    switch error.code {
    case EACCES:
      PartFailure.unavailable.because(
        "no permission to write \(path); install the udev rule that 'sprocket unit' makes, and join the group gpio")
    case EROFS: PartFailure.unavailable.because("\(path) is read-only; give the unit ReadWritePaths=/sys/devices")
    case ENOENT, ENODEV: PartFailure.unavailable.because("\(path) has gone; see what unexported it or removed its chip")
    case EBUSY where path.hasSuffix("/export"):
      PartFailure.unavailable.because("a driver of the kernel has the channel; remove its overlay, or use another")
    case EINVAL, EBUSY, ERANGE:
      PartFailure.unsupported.because(
        "\(path) refuses its value; give a frequency that the chip can make, and the same for all its channels")
    default: PartFailure.busError.because("cannot write \(path): \(error); check the chip")
    }
  }
}
