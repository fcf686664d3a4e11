import Sprocket
import SprocketKinds

/// The check of a UART whose TX is joined to its RX.
struct UARTLoop {
  private static let rates: [Int] = [9600, 115_200]
  private static let everyByte: [UInt8] = Array(0...255)

  private let port: PortSpec
  private let rig: SelfTestRig

  init(_ port: PortSpec, _ rig: SelfTestRig) {
    (self.port, self.rig) = (port, rig)
  }

  func check() throws -> Outcome {
    // A console on the port would answer what is sent, and then its own answers.
    let problems = Examination(of: rig.file.plan, kinds: [PortSpec.self]).findings.filter { $0.verdict == .problem }
    if let problem = problems.first(where: { $0.message.hasPrefix("port") || $0.message.contains("/dev/") }) {
      return Outcome(.failed, [problem.message, problem.fix].compactMap { $0 }.joined(separator: "; "))
    }
    let path = try rig.host.serial.locate(port.device)
    for rate in Self.rates {
      let heard = try exchange(on: path, at: rate)
      guard heard != Self.everyByte else { continue }
      let right = zip(heard, Self.everyByte).prefix { $0 == $1 }.count
      return Outcome(
        .failed,
        heard.isEmpty
          ? "nothing came back on \(path) at \(rate) baud: no wire joins TX to RX, or the UART is on other pins"
          : "\(heard.count) bytes came back on \(path) at \(rate) baud, of which the first \(right) of 256 were right")
    }
    return Outcome(.ok, "all 256 bytes came back on \(path), at 9600 and at 115200 baud")
  }

  private func exchange(on path: String, at rate: Int) throws -> [UInt8] {
    var spec = port
    spec.baud = rate
    let device = try rig.host.serial.open(path, spec)
    sleepThread(for: .milliseconds(20))
    device.discardInput()
    guard Self.everyByte.withUnsafeBytes(device.write) == .bytes(Self.everyByte.count) else {
      throw Fault(.other, "\(path) did not take 256 bytes")
    }
    var (heard, buffer): ([UInt8], [UInt8]) = ([], Array(repeating: 0, count: 512))
    while heard.count < Self.everyByte.count, waitToRead(device.descriptor, atMost: .seconds(2)),
      case .bytes(let count) = buffer.withUnsafeMutableBytes(device.read)
    {
      heard += buffer.prefix(count)
    }
    return heard
  }
}
