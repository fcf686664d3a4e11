import SprocketKinds

extension MQTTBroker {
  public init(name: String, table: WiringTable, board: BoardChoice) {
    self.name = name
    host = table.required("host").flatMap { Self.host(in: $0, of: table) } ?? host
    id = table["id"].flatMap(Self.id)
    readSecurity(table)
    port = table["port"]?.integer(in: 1...65_535) ?? (usesTLS ? 8883 : 1883)
    if port == 8883, !usesTLS { table.warning("port 8883 is for TLS", fix: "give 'ca-file', or add tls = true") }
    keepAlive = table["keep-alive"].flatMap(Self.keepAlive) ?? keepAlive
    if let value = table["discovery"] { discoveryPrefix = Self.discoveryPrefix(in: value) }
  }

  private mutating func readSecurity(_ table: WiringTable) {
    user = table["user"].flatMap { $0.isText ? $0.text(like: "sprocket") : $0.scalarText ?? $0.reject("write a name") }
    if let value = table["password-file"], let path = value.path(like: "/etc/cooler/mqtt-password") {
      passwordFile = (path, value.scalarText ?? path)
      if user == nil { value.error("a password needs a user", fix: "add user = \"NAME\"", atKey: true) }
    }
    if table.members.contains(where: { $0.key.lowercased() == "password" }), let value = table["password"] {
      value.error(
        "a wiring file is no place for a password", fix: "put it in a file, and name that in 'password-file'",
        atKey: true)
    }
    caFile = table["ca-file"]?.path(like: "/etc/cooler/ca.crt")
    usesTLS = table["tls"]?.flag() ?? (caFile != nil)
    if caFile != nil, !usesTLS { table.error("'ca-file' is for TLS, and 'tls' is off", fix: "remove one of the two") }
  }

  private static func host(in value: WiringValue, of table: WiringTable) -> String? {
    guard value.scalarText?.contains("@") != true else {
      table.error("'host' holds a user's name", fix: "give the host alone, and the rest as 'user' and 'password-file'")
      return nil
    }
    guard let text = value.text(like: "broker.example") else { return nil }
    let host: Substring = text.hasPrefix("[") && text.hasSuffix("]") ? text.dropFirst().dropLast() : text[...]
    // One colon is a port's, and more are those of an IPv6 address.
    let isPlain: Bool = host.utf8.allSatisfy { Topics.isPlain($0) || ".:%".utf8.contains($0) }
    guard isPlain, (1...253).contains(host.count), host.count(where: { $0 == ":" }) != 1 else {
      return value.reject("write the name or the address alone, such as \"broker.example\"; a port goes in 'port'")
    }
    return String(host)
  }

  private static func id(in value: WiringValue) -> String? {
    guard let id = value.scalarText, (1...64).contains(id.count), id.utf8.allSatisfy(Topics.isPlain) else {
      return value.reject("write up to 64 letters, digits, hyphens and underscores, such as \"cellar-cooler\"")
    }
    return id
  }

  /// libmosquitto takes no less than five seconds.
  private static func keepAlive(in value: WiringValue) -> Duration? {
    guard let duration = value.duration(upTo: .seconds(3600)) else { return nil }
    return duration >= .seconds(5) ? .seconds(duration.components.seconds) : value.reject("write at least \"5s\"")
  }

  private static func discoveryPrefix(in value: WiringValue) -> String? {
    let word: String = value.scalarText ?? ""
    if ["false", "no", "off"].contains(word.lowercased()) { return nil }
    if ["true", "yes", "on"].contains(word.lowercased()) { return "homeassistant" }
    guard value.isText, Topics.isValid(topic: word), !word.hasSuffix("/") else {
      return value.reject("write Home Assistant's discovery prefix, such as \"homeassistant\", or false")
    }
    return word
  }
}
