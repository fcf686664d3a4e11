import CMosquitto
import Glibc
import SprocketDrivers
import SprocketKinds

/// The one owner of a libmosquitto client, which serves one connection.
///
/// A client that connected again would send what it had left unsent, however old that was.
final class Client {
  /// A call that failed, with the `errno` that it left.
  struct Failure: Error {
    let code: mosq_err_t
    let cause: Errno
  }

  /// The broker withholds a message that is larger, so that nobody can fill this process's memory.
  private static let largestPacket: UInt32 = 256 * 1024
  private static let isInitialised: Bool = mosquitto_lib_init() == 0

  /// The broker's answer to the connection: 0, or the reason for a refusal.
  private(set) var answer: Int32?
  /// How often the broker wants to hear from the client, if it said.
  private(set) var imposedKeepAlive: Duration?
  /// The errors that the library logged before that answer. Some failures of TLS are explained nowhere else.
  private(set) var errorLines: [String] = []
  /// The messages that have been sent, or confirmed, and the subscriptions, each with the broker's reason code.
  var finished: [(id: Int32, reason: Int32)] = []
  var onMessage: (MQTTMessage) -> Void = { _ in }

  private let raw: OpaquePointer

  init?(id: String) {
    guard Self.isInitialised, let raw = mosquitto_new(id, true, nil) else { return nil }
    self.raw = raw
    mosquitto_user_data_set(raw, Unmanaged.passUnretained(self).toOpaque())
    mosquitto_int_option(raw, MOSQ_OPT_PROTOCOL_VERSION, MQTT_PROTOCOL_V5)
    mosquitto_int_option(raw, MOSQ_OPT_TCP_NODELAY, 1)
    setCallbacks()
  }

  deinit {
    mosquitto_destroy(raw)
  }

  private static func owning(_ pointer: UnsafeMutableRawPointer?) -> Client? {
    pointer.map { Unmanaged<Client>.fromOpaque($0).takeUnretainedValue() }
  }

  private func setCallbacks() {
    mosquitto_connect_v5_callback_set(raw) { raw, owner, reason, _, properties in
      mosquitto_log_callback_set(raw, nil)
      var seconds: UInt16 = 0
      mosquitto_property_read_int16(properties, Int32(MQTT_PROP_SERVER_KEEP_ALIVE.rawValue), &seconds, false)
      Client.owning(owner)?.imposedKeepAlive = seconds == 0 ? nil : .seconds(seconds)
      Client.owning(owner)?.answer = reason
    }
    mosquitto_log_callback_set(raw) { _, owner, level, text in
      guard level == MOSQ_LOG_ERR, let text, let client = Client.owning(owner), client.errorLines.count < 8 else {
        return
      }
      client.errorLines.append(String(cString: text))
    }
    mosquitto_publish_v5_callback_set(raw) { _, owner, id, reason, _ in
      Client.owning(owner)?.finished.append((id, reason))
    }
    mosquitto_subscribe_callback_set(raw) { _, owner, id, _, reasons in
      Client.owning(owner)?.finished.append((id, reasons?.pointee ?? 0))
    }
    mosquitto_message_callback_set(raw) { _, owner, message in
      guard let message = message?.pointee, let topic = message.topic else { return }
      let payload: ByteString = ByteString(
        UnsafeRawBufferPointer(start: message.payload, count: Int(message.payloadlen)))
      Client.owning(owner)?.onMessage(
        MQTTMessage(topic: String(cString: topic), payload: payload, isRetained: message.retain))
    }
  }

  private func check(_ code: Int32) throws(Failure) {
    guard code == 0 else { throw Failure(code: mosq_err_t(code), cause: Errno(errno)) }
  }

  // MARK: Connecting

  /// Looks up the name and waits for TCP, which may each take minutes. Only this call of the library takes properties.
  func connect(to broker: MQTTBroker, password: String?, will: MQTTMessage?) throws(Failure) {
    if let user = broker.user { try check(mosquitto_username_pw_set(raw, user, password)) }
    if let caFile = broker.caFile {
      try check(mosquitto_tls_set(raw, caFile, nil, nil, nil, nil))
    } else if broker.usesTLS {
      try check(mosquitto_tls_set(raw, nil, "/etc/ssl/certs", nil, nil, nil))
    }
    if let will {
      try check(
        will.payload.withBytes { mosquitto_will_set(raw, will.topic, Int32($0.count), $0.baseAddress, 1, true) })
    }
    var properties: OpaquePointer?
    defer { mosquitto_property_free_all(&properties) }
    try check(
      mosquitto_property_add_int32(&properties, Int32(MQTT_PROP_MAXIMUM_PACKET_SIZE.rawValue), Self.largestPacket))
    let seconds: Int32 = Int32(broker.keepAlive.components.seconds)
    try check(mosquitto_connect_bind_v5(raw, broker.host, Int32(broker.port), seconds, nil, properties))
    // A child process that held the socket would keep the broker from noticing a crash.
    systemCall { fcntl(socket, F_SETFD, FD_CLOEXEC) }
  }

  /// Advances the TLS and MQTT handshakes, waiting up to a second. The library's other loop calls spin while a TLS peer
  /// is silent.
  func awaitAnswer() throws(Failure) {
    try check(mosquitto_loop(raw, 1000, 1))
  }

  /// Disconnects, and asks the broker to publish the will. After a normal disconnection it would discard the will.
  func disconnectWithWill() throws(Failure) {
    try check(mosquitto_disconnect_v5(raw, Int32(MQTT_RC_DISCONNECT_WITH_WILL_MSG.rawValue), nil))
  }

  // MARK: Once connected

  var socket: Int32 { mosquitto_socket(raw) }
  var wantsToWrite: Bool { mosquitto_want_write(raw) }

  /// Does what the socket is ready for, and sends a ping if one is due.
  func serve(isReadable: Bool) throws(Failure) {
    if isReadable { try check(mosquitto_loop_read(raw, 1)) }
    if wantsToWrite { try check(mosquitto_loop_write(raw, 1)) }
    try check(mosquitto_loop_misc(raw))
  }

  /// Returns the id under which it will be ``finished``.
  func subscribe(_ subscription: Subscription) throws(Failure) -> Int32 {
    let options: UInt32 =
      (subscription.wantsRetained ? 0 : MQTT_SUB_OPT_SEND_RETAIN_NEVER.rawValue)
      | (subscription.wantsOwn ? 0 : MQTT_SUB_OPT_NO_LOCAL.rawValue)
    var id: Int32 = 0
    try check(mosquitto_subscribe_v5(raw, &id, subscription.filter, 0, Int32(options), nil))
    return id
  }

  /// Returns the id under which it will be ``finished``.
  func publish(_ outgoing: Outgoing) throws(Failure) -> Int32 {
    var id: Int32 = 0
    let message: MQTTMessage = outgoing.message
    try check(
      message.payload.withBytes {
        mosquitto_publish(
          raw, &id, message.topic, Int32($0.count), $0.baseAddress, outgoing.quality, message.isRetained)
      })
    return id
  }
}
