/// A terminal that has been taken over for a full-screen view.
package protocol Terminal: AnyObject {
  /// Readable when a key has been pressed.
  var descriptor: Int32 { get }
  var size: (columns: Int, rows: Int) { get }
  var showsColour: Bool { get }

  /// What has been typed. Nil when the terminal has gone.
  func read() -> [UInt8]?
  func write(_ text: String)
}
