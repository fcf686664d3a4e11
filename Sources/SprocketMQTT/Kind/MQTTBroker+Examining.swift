import Glibc
import SprocketKinds

extension MQTTBroker {
  private static let patience: Duration = .seconds(5)

  /// Logs in to each broker and leaves again. It changes nothing there, and uses an id that no running app has.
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
    // An empty retained message leaves nothing behind, and is refused wherever the app's own would be. Without an id
    // the app's topics are not known, since they hold the name of its program.
    let probe: MQTTMessage? = id.map {
      MQTTMessage(topic: Topics(id: $0).status + "/doctor", payload: "", isRetained: true)
    }
    let greeting: Greeting = Greeting(clientID: "sprocket-doctor-\(UInt32.random(in: 0...(.max)))", will: probe)
    guard let transport = try? MosquittoTransport(to: self, greeting, wake: {}) else {
      return Ending.cannotStart.reason
    }
    transport.connect()
    let problem: String? = Self.awaitConnection(transport)
    if let probe { _ = transport.publish(Outgoing(probe, purpose: .announcement)) }
    _ = transport.close()
    if case .refusal(let reason, _) = transport.nextNews() { return reason }
    return problem
  }

  private static func awaitConnection(_ transport: MosquittoTransport) -> String? {
    let limit: ContinuousClock.Instant = .now + patience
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
