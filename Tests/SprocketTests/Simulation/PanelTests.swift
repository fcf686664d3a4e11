import SprocketParts
import SprocketSimulation
import SprocketTesting
import Testing

@testable import SprocketPanel

/// The panel's parts. `Tests/Process/test_panel.py` drives the whole of it in tmux.
@Suite struct PanelTests {
  @Test func keysAreDecodedAndUnknownSequencesSkippedWhole() {
    let keys = Key.decode(bytes("a\u{1B}[A\u{1B}[15~\u{1B}OBé\r\u{7F}\u{1}\u{1B}"))
    #expect(keys == [.character("a"), .previous, .next, .character("é"), .enter, .backspace, .escape])
  }

  @Test func aWaveformScrollsAndShowsAPulseShorterThanASlice() {
    var waveform = Waveform()
    for (time, isOn) in [(250, true), (420, false), (610, true), (611, false)] {
      waveform.record(isOn: isOn, at: ms(time))
    }
    #expect(waveform.text(at: ms(750), width: 10) == "  ▁▁██▁▁▒▁")
    #expect(waveform.text(at: ms(950), width: 5) == "▁▒▁▁▁")
    #expect(waveform.text(at: .seconds(1_000_000), width: 3) == "▁▁▁")
  }

  @Test func aDisplayIsDrawn() throws {
    let bench = try showing(HD44780("lcd"), "Air 21.5°")
    let layout = PanelLayout(
      PanelState(title: "", startedAt: .zero), of: bench.simulation, pace: Pace(simulated: .zero, real: .zero), log: [],
      size: (80, 24))
    #expect(layout.lines.contains { $0.text(width: 80, inColour: false).contains("│Air 21.5°       │") })
  }

  @Test func anInstantInTheFrameIsShownByThePanelsClock() {
    let state = PanelState(title: "", startedAt: .zero + .seconds(1000))
    let frame = (offAt: Instant?.some(.zero + .milliseconds(1_004_100)), count: 3)
    #expect(Fields.leaves(of: frame).map(state.text) == ["4.100 s", "3"])
  }

  @Test func aFrameIsShownLeafByLeafAndALargeOneIsCutShort() {
    struct Zone { var isOpen = true }
    struct Frame {
      var name = "a\u{1B}b"
      var wait: Duration? = .seconds(90)
      var at: Instant?
      var port = Serial.Model(baud: 300)
      var byKey = ["k": Zone()]
      var zones = Array(repeating: Zone(), count: 1_000_000)
    }
    #expect(
      Fields.leaves(of: Frame(), limit: 6).map { "\($0.path) \($0.text)" } == [
        #"name "a\x1bb""#, "wait 90s", "at nil", "port.baud 300", #"byKey["k"].isOpen true"#, "zones[0].isOpen true",
      ])
  }
}
