/// Turns `Codable` values into JSON and back, as recordings and stored state do. It needs no Foundation.
public enum JSONText {
  /// A value as one line of UTF-8.
  public static func encode(_ value: some Encodable) throws -> [UInt8] { try JSON(encoding: value).utf8 }

  /// Reads a value. Members that its type does not have are ignored.
  /// - Throws: An error that says where the text is not JSON, or does not fit the type.
  public static func decode<Value: Decodable>(_ type: Value.Type, from bytes: [UInt8]) throws -> Value {
    try JSON(parsing: bytes).decode(type)
  }
}
