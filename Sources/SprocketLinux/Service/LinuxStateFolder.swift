import Glibc
import SprocketCore
import SprocketDrivers

/// The state folder on a real disk. It is not touched until something claims it.
final class LinuxStateFolder: StateFolder {
  private static let sizeLimit: Int = 16 << 20
  /// How long a stop waits for the disk. An SD card can take seconds over one sync.
  private static let patienceInSeconds: Int = 10

  let path: String
  private let worker: Worker = Worker()
  /// Open for as long as the folder is locked.
  private let lock: Locked<File?> = Locked(nil)

  init(path: String) {
    self.path = path
  }

  func claim() throws {
    guard lock.withLock({ $0 == nil }) else { return }
    try worker.start()
    try? Paths.makeFolders(path, mode: 0o700)
    guard let folder = try? File(reading: path) else { return }
    guard folder.lock() else {
      throw Fault(
        .other, "another process keeps its state in \(path); stop it, or set STATE_DIRECTORY to another folder")
    }
    lock.withLock { $0 = folder }
  }

  func read(_ name: String) throws(DiskError) -> [UInt8]? {
    guard contains(name) else { return nil }
    return try onDisk { try File(reading: "\(path)/\(name)").readAll(limit: Self.sizeLimit) }
  }

  /// A file that cannot be looked for is taken to be there, so that it is reported and not written over.
  func contains(_ name: String) -> Bool {
    let result = systemCall { access("\(path)/\(name)", F_OK) }
    return result != .failure(Errno(ENOENT)) && result != .failure(Errno(ENOTDIR))
  }

  func write(_ bytes: [UInt8], to name: String) throws(DiskError) {
    guard bytes.count <= Self.sizeLimit else { throw DiskError(.other, "it is over the limit of 16 MiB; store less") }
    try onDisk {
      try Paths.makeFolders(path, mode: 0o700)
      let file = try File(replacing: "\(path)/\(name)")
      try file.write(bytes)
      try file.sync()
    }
  }

  func rename(_ old: String, to new: String) throws(DiskError) {
    try onDisk { try Paths.rename("\(path)/\(old)", to: "\(path)/\(new)") }
  }

  func sync() throws(DiskError) {
    try onDisk { try File(reading: path).sync() }
  }

  func perform(_ work: @escaping @Sendable () -> Void) {
    worker.perform(work)
  }

  func finish() -> Bool {
    worker.finish(withinSeconds: Self.patienceInSeconds)
  }

  private func onDisk<Result>(_ body: () throws -> Result) throws(DiskError) -> Result {
    do {
      return try body()
    } catch {
      switch (error as? Errno)?.code {
      case ENOSPC, EDQUOT: throw DiskError(.full, "\(error); make room on that disk")
      case EROFS: throw DiskError(.readOnly, "\(error); if it should not be, 'dmesg' says why")
      default: throw DiskError(.other, "\(error)")
      }
    }
  }
}
