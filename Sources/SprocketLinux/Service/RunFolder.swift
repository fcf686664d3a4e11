import Glibc
import SprocketCore

/// This run's own folder in memory, closed to other users, for its socket and its flight recording.
package final class RunFolder: Sendable {
  /// Where the folders of this user's apps are, when they are not services.
  package static var ofThisUser: String {
    ThisProcess.environment("XDG_RUNTIME_DIR").map { "\($0)/sprocket" } ?? "/dev/shm/sprocket-\(geteuid())"
  }

  package let path: String
  /// Open for as long as the folder is this run's.
  private let lock: File

  /// A second run of one app gets a folder with its process id in the name.
  package init() throws {
    let usual = try ServiceFolders.runtime ?? "\(Self.makePrivate(Self.ofThisUser))/\(ThisProcess.name)"
    for path in [usual, "\(usual)-\(ThisProcess.id)"] {
      let folder = try File(reading: Self.makePrivate(path))
      guard folder.lock() else { continue }
      (self.path, lock) = (path, folder)
      return
    }
    throw Fault(.other, "\(usual) is in use")
  }

  /// Calls `body` with each folder that is named like a second run's of this app, and that no run has now.
  package static func forEachAbandoned(_ body: (String) -> Void) {
    guard ServiceFolders.runtime == nil else { return }
    let stem = "\(ThisProcess.name)-"
    for name in Paths.entries(of: ofThisUser) where name.hasPrefix(stem) && UInt32(name.dropFirst(stem.count)) != nil {
      guard let folder = try? File(reading: "\(ofThisUser)/\(name)"), folder.lock() else { continue }
      withExtendedLifetime(folder) { body("\(ofThisUser)/\(name)") }
    }
  }

  /// Takes the folder away if it is empty. A service's is systemd's to remove.
  package func leave() {
    if ServiceFolders.runtime == nil { Paths.remove(path) }
  }

  /// Anyone may make a folder in /dev/shm, so one that is already there is not taken on trust.
  private static func makePrivate(_ path: String) throws -> String {
    var status = stat()
    if case .failure(let error) = systemCall({ mkdir(path, 0o700) }), error.code != EEXIST {
      throw Fault(.other, "cannot make \(path): \(error)")
    }
    try systemCall { lstat(path, &status) }.orFault("look at \(path)")
    guard status.st_uid == geteuid(), status.st_mode & S_IFMT == S_IFDIR, status.st_mode & 0o022 == 0 else {
      throw Fault(.other, "\(path) is not a folder that only this user can change; remove it, or set XDG_RUNTIME_DIR")
    }
    return path
  }
}
