/// The id of a device whose wiring file gives none.
enum DefaultID {
  /// Copies of one card have the same machine id, so the board's serial number comes first.
  private static let sources: [String] = ["/sys/firmware/devicetree/base/serial-number", "/etc/machine-id"]

  /// The program's name, and eight digits that are particular to this board. Users' dashboards depend on the result,
  /// so the method must never change.
  static func make(for programName: String) -> String {
    let name: String = String(decoding: programName.utf8.prefix(48).filter(Topics.isPlain), as: UTF8.self)
    let identity: [UInt8] = sources.lazy.compactMap { try? SmallFile.bytes(at: $0, upTo: 256) }.first ?? []
    // A hash (FNV-1a), since a serial number or a machine id should not be shown to others.
    let hash: UInt32 = identity.reduce(2_166_136_261) { ($0 ^ UInt32($1)) &* 16_777_619 }
    return "\(name)-\(String(0x1_0000_0000 + Int(hash), radix: 16).dropFirst())"
  }
}
