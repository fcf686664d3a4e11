import SprocketCore
import SprocketJSON

/// Turns an app's frames or its events into JSON and back.
package struct Coder: Sendable {
  let erased: ErasedType

  /// The coders of a program, or a fault that says what its types lack.
  package static func pair(for program: Program) throws -> (frame: Coder, event: Coder) {
    let types = [program.frame.type, program.eventType]
    guard let frame = Coder(types[0]), let event = Coder(types[1]) else {
      let names = types.filter { Coder($0) == nil }.map { String(reflecting: $0.type).drop { $0 != "." }.dropFirst() }
      throw Fault(
        .other,
        "a recording needs a frame and an event that are Codable; add ': Codable' to the declaration of "
          + names.joined(separator: " and of "))
    }
    return (frame, event)
  }

  init?(_ erased: ErasedType) {
    guard erased.type is any Codable.Type else { return nil }
    self.erased = erased
  }

  package func encode(at address: UnsafeRawPointer) throws -> JSON {
    try (erased.type as! any Encodable.Type).json(at: address)
  }

  package func decode(_ json: JSON) throws -> any Sendable {
    try (erased.type as! any Decodable.Type).decode(json, as: erased)
  }
}

extension Encodable {
  fileprivate static func json(at address: UnsafeRawPointer) throws -> JSON {
    try JSON(encoding: address.assumingMemoryBound(to: Self.self).pointee)
  }
}

extension Decodable {
  /// By way of the erased type, which alone knows that the value is `Sendable`.
  fileprivate static func decode(_ json: JSON, as erased: ErasedType) throws -> any Sendable {
    withUnsafePointer(to: try json.decode(Self.self)) { erased.load($0) }
  }
}
