import SprocketCore
import SprocketKinds

extension LoopTap where Self: TrafficListener {
  /// Has the loop and its devices tell this recorder what they do, as well as any that they tell already.
  func listen(to loop: Loop, _ probes: [DeviceProbe], as catalogue: Catalogue) {
    let listener: any LoopTap & TrafficListener =
      (loop.tap as? any LoopTap & TrafficListener).map { BothRecorders($0, self) } ?? self
    loop.tap = listener
    for (probe, item) in zip(probes, catalogue.devices) where item.isShown { probe.listener = listener }
  }
}

/// The flight recorder, and the recorder for `--record` or a monitor.
private final class BothRecorders: LoopTap, TrafficListener {
  private let recorders: [any LoopTap & TrafficListener]

  init(_ first: any LoopTap & TrafficListener, _ second: any LoopTap & TrafficListener) {
    recorders = [first, second]
  }

  func frameWillChange(by event: UnsafeRawPointer?, from wire: Int?, now: Instant, occurred: Instant) {
    for recorder in recorders { recorder.frameWillChange(by: event, from: wire, now: now, occurred: occurred) }
  }

  func frameDidChange() {
    for recorder in recorders { recorder.frameDidChange() }
  }

  func device(_ index: Int, became isOn: Bool, at time: Instant?) {
    for recorder in recorders { recorder.device(index, became: isOn, at: time) }
  }

  func device(_ index: Int, carried bytes: UnsafeRawBufferPointer, isSent: Bool) {
    for recorder in recorders { recorder.device(index, carried: bytes, isSent: isSent) }
  }

  func device(_ index: Int, reported news: some CustomStringConvertible & Sendable) {
    for recorder in recorders { recorder.device(index, reported: news) }
  }
}
