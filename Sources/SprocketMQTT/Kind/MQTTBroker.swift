import SprocketKinds

/// The kind of device that an `[mqtt.NAME]` table describes.
///
/// A test gets its stand-in with `bench.device(MQTTBroker.self, "home")`.
public struct MQTTBroker: DeviceKind {
  public static var section: String { "mqtt" }
  public static var noun: String { "MQTT broker" }
  public static var example: String { #"host = "broker.example""# }
  public static var isOptional: Bool { true }

  public let name: String
  var host: String = "localhost"
  var port: Int = 1883
  /// What the device is called in topics. Nil for one that is made from the board's serial number.
  var id: String?
  var user: String?
  /// Where it is now, and how the wiring file wrote that.
  var passwordFile: (path: String, written: String)?
  var usesTLS: Bool = false
  var caFile: String?
  var keepAlive: Duration = .seconds(30)
  /// Nil if Home Assistant is not to be told of the device.
  var discoveryPrefix: String? = "homeassistant"

  public init(standingInFor name: String) {
    self.name = name
  }

  var address: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }
  var credentialName: String { "mqtt-" + Topics.escape(name.lowercased(), with: "_", keeping: Topics.isPlain) }

  public func summary(on board: BoardDescription?) -> String {
    [address, usesTLS ? "TLS" : nil, user.map { "user \($0)" }, id.map { "id \($0)" }].compactMap { $0 }
      .joined(separator: ", ")
  }

  /// Two tables with one id would throw each other off the broker.
  public func resources(on board: BoardDescription?) -> [Resource] {
    [Resource("\(id.map { "the id '\($0)'" } ?? "the default id") on \(address.lowercased())", noun: "id")]
  }

  public mutating func simulate(_ context: SimulationContext) -> SimulatedBroker {
    // So that a test's topics are the same on every machine.
    id = id ?? "simulated"
    return SimulatedBroker(context)
  }

  public var needs: ServiceNeeds {
    var needs: ServiceNeeds = ServiceNeeds()
    needs.addressFamilies = ["AF_INET", "AF_INET6"]
    if user != nil { needs.credentials[credentialName] = passwordFile?.written ?? "" }
    return needs
  }
}
