import Sprocket
import SprocketLinux

/// Writes a file, and makes the folders that it lies in.
func writeFile(bytes: [UInt8], to path: String, mode: UInt32 = 0o644) throws {
  try makeFolder(Paths.parent(of: path))
  do {
    try File(replacing: path, mode: mode).write(bytes)
  } catch {
    throw Fault(.other, "cannot write \(path.printable): \(error)")
  }
}

func writeFile(_ text: String, to path: String, mode: UInt32 = 0o644) throws {
  try writeFile(bytes: Array(text.utf8), to: path, mode: mode)
}

func makeFolder(_ path: String) throws {
  do { try Paths.makeFolders(path) } catch { throw Fault(.other, "cannot write in \(path.printable): \(error)") }
}
