import CMosquitto

/// The topics of one device, and the rules that topics follow.
struct Topics {
  let id: String

  var clientID: String { "sprocket-\(id)" }
  var status: String { "sprocket/\(id)/status" }
  var anyCommand: String { "sprocket/\(id)/+/set" }
  /// Where the device keeps the controls that it has dropped, until Home Assistant is known to have heard of it.
  var dropped: String { "\(status)/dropped" }

  func status(isOnline: Bool) -> MQTTMessage {
    MQTTMessage(topic: status, payload: isOnline ? "online" : "offline", isRetained: true)
  }

  func state(of control: String) -> String {
    // A control called "status" is escaped, so that it does not take the device's own status topic.
    "sprocket/\(id)/"
      + (control == "status" ? "%73tatus" : Self.escape(control, with: "%") { !"/+#%".utf8.contains($0) })
  }

  func isState(_ topic: String) -> Bool {
    topic != status && Self.isValid(topic: topic) && Self.filter("sprocket/\(id)/+", matches: topic)
  }

  func command(of control: String) -> String { state(of: control) + "/set" }

  /// Whether a byte may stand in an id, as Home Assistant has it.
  static func isPlain(_ byte: UInt8) -> Bool {
    let character: Character = Character(Unicode.Scalar(byte))
    return character.isASCII && (character.isLetter || character.isNumber || character == "-" || character == "_")
  }

  /// Replaces each byte that `isKept` rejects with `mark` and two hexadecimal digits.
  static func escape(_ text: String, with mark: String, keeping isKept: (UInt8) -> Bool) -> String {
    let bytes: [UInt8] = text.utf8.flatMap { byte in
      isKept(byte) ? [byte] : Array((mark + String(0x100 + Int(byte), radix: 16, uppercase: true).dropFirst()).utf8)
    }
    return String(decoding: bytes, as: UTF8.self)
  }

  static func isValid(topic: String) -> Bool { isText(topic) && mosquitto_pub_topic_check(topic) == 0 }

  static func isValid(filter: String) -> Bool { isText(filter) && mosquitto_sub_topic_check(filter) == 0 }

  private static func isText(_ text: String) -> Bool {
    !text.isEmpty && mosquitto_validate_utf8(text, Int32(clamping: text.utf8.count)) == 0
  }

  static func filter(_ filter: String, matches topic: String) -> Bool {
    var matches: Bool = false
    mosquitto_topic_matches_sub(filter, topic, &matches)
    return matches
  }
}
