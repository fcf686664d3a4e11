import Glibc
import SprocketKinds

extension MQTTBroker {
  private static let patience: Duration = .seconds(5)

  /// Logs in to each broker and leaves again. It publishes nothing, and uses an id that no running app has.
  public static func examine(_ brokers: [MQTTBroker]?, _ examination: Examination) {
    for broker in brokers ?? [] {
      let title: String = "\(noun) '\(broker.name)' (\(broker.address))"
      if let problem = broker.tryConnecting() {
        examination.problem("\(title): \(problem)")
      } else {
        examination.ok("\(title) accepts a connection")
      }
    }
  }

  /// Returns what was in the way.
  private func tryConnecting() -> String? {
    let greeting: Greeting = Greeting(clientID: "sprocket-doctor-\(UInt32.random(in: 0...(.max)))")
    guard let transport = try? MosquittoTransport(to: self, greeting, wake: {}) else {
      return Ending.cannotStart.reason
    }
    defer { _ = transport.close() }
    transport.connect()
    let limit: ContinuousClock.Instant = .now + Self.patience
    while .now < limit {
      switch transport.nextNews() {
      case .connected: return nil
      case .ended(let ending): return ending.reason
      default: sleepThread(for: .milliseconds(10))
      }
    }
    return Ending.silence.reason
  }

  /// libmosquitto would call this an invalid argument.
  var caFileProblem: String? {
    guard let caFile, case .failure(let error) = systemCall({ access(caFile, R_OK) }) else { return nil }
    return "cannot read \(caFile): \(error); put the certificate there for all to read, or correct 'ca-file'"
  }
}
