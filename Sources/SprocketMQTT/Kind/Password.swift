import Glibc
import SprocketKinds

/// Finds a broker's password. It is read for each connection, on the broker's thread, and kept nowhere else.
enum Password {
  private static let sizeLimit: Int = 4096

  /// A service cannot open a file that only root may read, so systemd gives it a copy as a credential.
  static func read(for broker: MQTTBroker) throws(Fault) -> String? {
    let credential: String? = getenv("CREDENTIALS_DIRECTORY").map { "\(String(cString: $0))/\(broker.credentialName)" }
    var problem: Fault?
    for path in [broker.passwordFile?.path, credential].compactMap({ $0 }) where broker.user != nil {
      do { return try read(path) } catch { problem = problem ?? error }
    }
    // With no file named, the user may have no password.
    if let problem, broker.passwordFile != nil { throw problem }
    return nil
  }

  /// A line's end and a byte-order mark are an editor's. Spaces may be part of the password.
  private static func read(_ path: String) throws(Fault) -> String {
    let bytes: [UInt8]
    do { bytes = try SmallFile.bytes(at: path, upTo: sizeLimit + 1) } catch {
      throw Fault(.other, "cannot read its password from \(path): \(error); put it there, or correct 'password-file'")
    }
    let lines: [Substring]? = String(validating: bytes, as: UTF8.self)?.drop { $0 == "\u{FEFF}" }
      .split(whereSeparator: \.isNewline)
    guard let lines, lines.count == 1, bytes.count <= sizeLimit, !bytes.contains(0) else {
      throw Fault(.other, "\(path) does not hold a password; write it there as one line of UTF-8")
    }
    return String(lines[0])
  }
}

/// Reads the start of a file that is known to be short.
enum SmallFile {
  static func bytes(at path: String, upTo limit: Int) throws(Errno) -> [UInt8] {
    let file: Descriptor = Descriptor(owning: try systemCall { open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) }.get())
    var bytes: [UInt8] = [UInt8](repeating: 0, count: limit)
    let count: Int = try systemCall { read(file.raw, &bytes, limit) }.get()
    return Array(bytes.prefix(count))
  }
}
