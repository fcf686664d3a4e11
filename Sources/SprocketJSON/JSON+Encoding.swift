extension JSON {
  /// Encodes a value. Equal values give equal JSON.
  package init(encoding value: some Encodable) throws {
    self = try Node(encoding: value, depth: 0).json
  }
}

/// A value that is being built. It is a class because an `Encodable` may fill a container after it has moved on.
private final class Node {
  let depth: Int
  var value: JSON = .object([])
  var children: [(name: String, node: Node)] = []
  var isArray: Bool = false
  /// Set for a keyed container: whether its lone payload can stand for it.
  var implies: ((JSON) -> Bool)?

  init(depth: Int) {
    self.depth = depth
  }

  convenience init(encoding value: some Encodable, depth: Int) throws {
    self.init(depth: depth)
    try encode(value)
  }

  var json: JSON {
    if isArray { return .array(children.map(\.node.json)) }
    guard !children.isEmpty else { return value }
    let members = children.map { JSON.Member($0.name, $0.node.json) }
    let isLone = members.count == 1 && members[0].name == LonePayload.name && implies?(members[0].value) == true
    return isLone ? members[0].value : .object(members)
  }

  func addChild(_ name: String = "") -> Node {
    let child = Node(depth: depth + 1)
    children.append((name, child))
    return child
  }

  private func sort(stride: Int) {
    guard isArray else { return children.sort { $0.name < $1.name } }
    let groups = Swift.stride(from: 0, to: children.count, by: stride).map { (children[$0].node.json.description, $0) }
    children = groups.sorted { $0.0 < $1.0 }.flatMap { children[$0.1..<$0.1 + stride] }
  }
}

extension Node: Encoder {
  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key: CodingKey>(keyedBy _: Key.Type) -> KeyedEncodingContainer<Key> {
    implies = { LonePayload.isImplied(by: $0, under: Key.self) }
    return KeyedEncodingContainer(Keyed(node: self))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    isArray = true
    return Unkeyed(node: self)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }
}

extension Node: SingleValueEncodingContainer {
  func encodeNil() { value = .null }
  func encode(_ flag: Bool) { value = .bool(flag) }
  func encode(_ text: String) { value = .string(text) }
  func encode(_ number: Double) { value = JSON(floating: number) }
  func encode(_ number: Float) { value = JSON(floating: number) }
  func encode(_ number: Int) { value = JSON(number) }
  func encode(_ number: Int8) { value = JSON(number) }
  func encode(_ number: Int16) { value = JSON(number) }
  func encode(_ number: Int32) { value = JSON(number) }
  func encode(_ number: Int64) { value = JSON(number) }
  func encode(_ number: Int128) { value = JSON(number) }
  func encode(_ number: UInt) { value = JSON(number) }
  func encode(_ number: UInt8) { value = JSON(number) }
  func encode(_ number: UInt16) { value = JSON(number) }
  func encode(_ number: UInt32) { value = JSON(number) }
  func encode(_ number: UInt64) { value = JSON(number) }
  func encode(_ number: UInt128) { value = JSON(number) }

  func encode<Value: Encodable>(_ other: Value) throws {
    // Short of the parser's limit, which must also take whatever a file puts around the value.
    guard depth < JSON.depthLimit - 8 else { throw JSONError("\(Value.self) nests too deep, or refers to itself") }
    if Value.self == [UInt8].self, let bytes = other as? [UInt8] {
      value = JSON(bytes: bytes)
    } else if Value.self == [Int].self, let numbers = other as? [Int] {
      // A long series is the usual large part of a frame, and a node for each number would take five times the memory.
      value = .array(numbers.map { .number($0.description) })
    } else if Value.self == [Double].self, let numbers = other as? [Double] {
      value = .array(numbers.map { JSON(floating: $0) })
    } else if Value.self == Duration.self, let duration = other as? Duration {
      value = .string(duration.exactText)
    } else {
      try other.encode(to: self)
      if children.count > 1, let type = Value.self as? any Unordered.Type { sort(stride: type.stride) }
    }
  }
}

private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
  let node: Node
  var codingPath: [any CodingKey] { [] }

  func encodeNil(forKey key: Key) { node.addChild(key.stringValue).encodeNil() }
  func encode(_ value: some Encodable, forKey key: Key) throws { try node.addChild(key.stringValue).encode(value) }
  func superEncoder() -> any Encoder { node.addChild("super") }
  func superEncoder(forKey key: Key) -> any Encoder { node.addChild(key.stringValue) }

  func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key) -> KeyedEncodingContainer<Nested> {
    node.addChild(key.stringValue).container(keyedBy: type)
  }

  func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
    node.addChild(key.stringValue).unkeyedContainer()
  }
}

private struct Unkeyed: UnkeyedEncodingContainer {
  let node: Node
  var codingPath: [any CodingKey] { [] }
  var count: Int { node.children.count }

  func encodeNil() { node.addChild().encodeNil() }
  func encode(_ value: some Encodable) throws { try node.addChild().encode(value) }
  func superEncoder() -> any Encoder { node.addChild() }
  func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { node.addChild().unkeyedContainer() }

  func nestedContainer<Nested>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<Nested> {
    node.addChild().container(keyedBy: type)
  }
}
