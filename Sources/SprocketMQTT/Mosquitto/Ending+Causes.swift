import CMosquitto
import Glibc
import SprocketDrivers
import SprocketKinds

// What the log says when a connection ends. libmosquitto's own words are often "Unknown error".
extension Ending {
  static let stop: Ending = Ending(reason: "the app is stopping")
  static let cannotStart: Ending = Ending(
    reason: "libmosquitto could not make a client; the machine may be out of memory")
  static let silence: Ending = Ending(reason: "it does not answer; check the network, and that 'port' is the broker's")
  static let hang: Ending = Ending(
    reason: "the app stood still, so it went offline; it was suspended, or its reducer hung")

  static func unusable(_ reason: String) -> Ending { Ending(reason: reason, needsAttention: true) }

  static func lost(_ failure: Client.Failure) -> Ending {
    guard failure.code != MOSQ_ERR_KEEPALIVE else { return .silence }
    return Ending(reason: "the connection was lost; the app keeps trying", wasThrownOff: true)
  }

  static func refused(by broker: MQTTBroker, _ answer: Int32) -> Ending {
    switch mqtt5_return_codes(UInt32(clamping: answer)) {
    case MQTT_RC_BAD_USERNAME_OR_PASSWORD, MQTT_RC_NOT_AUTHORIZED:
      .unusable(
        broker.user.map { "it refused the user '\($0)'; check 'user' and the password" }
          ?? "it does not take anonymous clients; give 'user' and 'password-file' in the wiring file")
    case MQTT_RC_RETAIN_NOT_SUPPORTED, MQTT_RC_QOS_NOT_SUPPORTED:
      .unusable("it forbids retained messages or QoS 1, and the bridge needs both; allow them in its settings")
    case MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION: .unusable("it does not speak MQTT 5; use Mosquitto 1.6 or later")
    default: .unusable("it refused the connection (\(String(cString: mosquitto_reason_string(answer)).lowercased()))")
    }
  }

  static func failedToConnect(to broker: MQTTBroker, _ failure: Client.Failure, answer: Int32?, errorLines: [String])
    -> Ending
  {
    if let answer, answer != 0 { return .refused(by: broker, answer) }
    if let reason = reasonOfTLS(in: errorLines, host: broker.host) { return .unusable(reason) }
    switch (failure.code, failure.cause.code) {
    case (MOSQ_ERR_EAI, _):
      return Ending(
        reason: "cannot look up \(broker.host); check the network and 'host', or give the address in digits")
    case (MOSQ_ERR_KEEPALIVE, _): return .silence
    case (MOSQ_ERR_ERRNO, ECONNREFUSED):
      return Ending(
        reason: "nothing listens there; start the broker, and give it a 'listener' that other machines can reach")
    case (MOSQ_ERR_ERRNO, EPERM), (MOSQ_ERR_ERRNO, EACCES), (MOSQ_ERR_ERRNO, EAFNOSUPPORT):
      return .unusable("this process may not use the network; make its package again with this wiring file")
    case (MOSQ_ERR_ERRNO, ENETUNREACH), (MOSQ_ERR_ERRNO, EHOSTUNREACH), (MOSQ_ERR_ERRNO, ETIMEDOUT):
      return Ending(reason: "it cannot be reached (\(failure.cause)); check the network and 'host'")
    default:
      let fix: String =
        broker.usesTLS ? "check that 'port' is its port for TLS" : "if that port needs TLS, give 'ca-file'"
      return Ending(reason: "it closed the connection without an answer (\(errorLines.last ?? failure.text)); \(fix)")
    }
  }

  private static func reasonOfTLS(in lines: [String], host: String) -> String? {
    func mention(_ words: String) -> Bool { lines.contains { $0.firstRange(of: words) != nil } }
    if mention("host name verification failed") {
      return "its certificate is not for \(host); set 'host' to a name that the certificate has"
    }
    if mention("Unable to load CA certificates") { return "'ca-file' holds no certificate; give it one in PEM form" }
    guard mention("certificate verify failed") else { return nil }
    // The library does not say whether it was the issuer or the dates.
    let today: Substring = LocalTime(unixSeconds: Int64(time(nil))).description.prefix(10)
    return "its certificate is not trusted, or is not valid today; check 'ca-file', and this machine's clock, "
      + "by which today is \(today)"
  }
}

extension Client.Failure {
  var text: String {
    code == MOSQ_ERR_ERRNO
      ? cause.description : String(String(cString: mosquitto_strerror(code.rawValue)).prefix { $0 != "." })
  }
}
