import SprocketCore
import SprocketJSON

/// Encodes the values in the ring's records, and adds them to a transcript. It runs off the loop.
struct RingEncoder {
  private let coders: (frame: Coder, event: Coder)
  /// A copy of the frame at the start, until it has been encoded.
  private var firstFrame: (any Sendable)?
  var transcript: Transcript
  /// Why a value could not be encoded, if that has not been told yet.
  var problem: String?

  init(of program: Program, continuing transcript: Transcript) throws {
    coders = try Coder.pair(for: program)
    firstFrame = program.currentFrame
    self.transcript = transcript
  }

  /// Encodes the first frame, which the initialiser, on the loop, only copied.
  mutating func begin() {
    guard let first = firstFrame.take() as? any Encodable else { return }
    var json: JSON = .null
    do { json = try JSON(encoding: first) } catch { problem = "the recording has no first frame: \(error)" }
    transcript.add(snapshot: json, after: transcript.number, at: transcript.time)
    transcript.clearOutput()
  }

  mutating func add(_ label: RecordRing.Label, at time: Instant, _ payload: UnsafeMutableRawBufferPointer) {
    guard let address = payload.baseAddress else { return }
    switch label {
    case .step(let number, let wire, let occurred, let hasEvent):
      let event = hasEvent ? take(address, coders.event) : nil
      transcript.add(step: number, wire: wire, event: event, at: time, occurred: occurred)
    case .frame:
      if let json = take(address, coders.frame) { transcript.add(frame: json) } else { transcript.finishStep() }
    case .snapshot(let number):
      transcript.finishStep()
      transcript.skip(to: number, at: time)
      if let json = take(address, coders.frame) { transcript.add(snapshot: json, after: number, at: time) }
    case .gap(let count): transcript.addGap(missedEvents: count, at: time)
    case .pin(let index, let isOn, let isChange): transcript.add(pin: index, isOn: isOn, isChange: isChange, at: time)
    case .bytes(let device, let count, let isSent):
      let bytes = payload.count == count ? Array(payload) : nil
      transcript.add(.bytes(bytes, count: count, isSent: isSent), of: device, at: time)
    case .news(let device, let type): transcript.add(news: type.takeDescription(at: address), of: device, at: time)
    case .control(let index, let isChange):
      let value = address.assumingMemoryBound(to: ControlValue.self).move()
      transcript.add(value, ofControl: index, isChange: isChange, at: time)
    case .world(let isChange):
      transcript.add(world: address.assumingMemoryBound(to: WorldNumbers.self).move(), isChange: isChange, at: time)
    case .padding: break
    }
  }

  private mutating func take(_ address: UnsafeMutableRawPointer, _ coder: Coder) -> JSON? {
    defer { coder.erased.destroy(address) }
    do {
      return try coder.encode(at: address)
    } catch {
      problem = "a value of \(coder.erased.type) is missing from the recording, because it does not encode: \(error)"
      return nil
    }
  }
}

extension CustomStringConvertible {
  fileprivate static func takeDescription(at address: UnsafeMutableRawPointer) -> String {
    address.assumingMemoryBound(to: Self.self).move().description
  }
}
