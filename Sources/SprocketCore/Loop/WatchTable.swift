/// Which wire watches which descriptor.
///
/// One wait can report a descriptor that an earlier wake in the same batch closed and reopened. So a token holds a
/// serial number beside the row, and a report with an old number is dropped.
struct WatchTable {
  struct Watch {
    let descriptor: Int32
    let wire: Int
    let token: UInt64
    var interest: Readiness
  }

  private let poller: any Poller
  private var rows: [Watch?] = []
  private var serial: UInt32 = 0

  init(poller: any Poller) {
    self.poller = poller
  }

  subscript(token: UInt64) -> Watch? {
    guard let watch = rows[Int(token & 0xFFFF_FFFF)], watch.token == token else { return nil }
    return watch
  }

  mutating func watch(_ descriptor: Int32, for interest: Readiness, wire: Int) throws {
    if let row = row(of: descriptor), let watch = rows[row] {
      guard watch.wire == wire else { throw Fault(.other, "descriptor \(descriptor) is watched by two drivers") }
      guard watch.interest != interest else { return }
      try poller.modify(descriptor, interest: interest, token: watch.token)
      rows[row]?.interest = interest
      return
    }
    let row = rows.firstIndex { $0 == nil } ?? rows.count
    if row == rows.count { rows.append(nil) }
    serial &+= 1
    let token = UInt64(serial) << 32 | UInt64(row)
    try poller.add(descriptor, interest: interest, token: token)
    rows[row] = Watch(descriptor: descriptor, wire: wire, token: token, interest: interest)
  }

  mutating func unwatch(_ descriptor: Int32) {
    guard let row = row(of: descriptor) else { return }
    rows[row] = nil
    poller.remove(descriptor)
  }

  private func row(of descriptor: Int32) -> Int? {
    rows.firstIndex { $0?.descriptor == descriptor }
  }
}
