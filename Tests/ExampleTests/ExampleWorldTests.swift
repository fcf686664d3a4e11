import SprocketTesting
import Testing

@testable import cooler
@testable import pump

@Suite struct ExampleWorldTests {
  @Test func thePumpsKeepTheSumpBetweenItsFloatsAndAStormRaisesTheAlarm() throws {
    let bench = try TestBench(Pump(), in: Sump(), board: "boards/wiring/pump.toml", stubbing: ["alarm"])
    for _ in 0..<900 {
      bench.advance(by: .seconds(1))
      #expect((10...65).contains(try bench.world(Sump.self).litres))
    }
    for pump in ["pump-a", "pump-b"] { #expect(bench.changes(of: pump).count(where: \.isOn) >= 3) }
    #expect(bench.inputs(to: "alarm", as: Alarm.self) == [])
    bench.play("0s fault storm on\n5min end")
    #expect(bench.frame.flow == 120 && bench.inputs(to: "alarm") == [Alarm.highWater])
  }

  @Test func theFanHoldsTheCabinetNearTheSetPoint() throws {
    let bench = try TestBench(Cooler(), in: Cabinet(), board: "boards/wiring/cooler.toml")
    // Where 100 W equals (2 + 25 duty) (celsius - 18), with a duty of (celsius - 20) / 10.
    bench.advance(by: .seconds(900))
    #expect(abs(try bench.world(Cabinet.self).celsius - 24.95) < 0.05 && abs(bench.duty("fan") - 0.5) < 0.02)
    bench.play("0s fault dead-sensor on\n3s end")
    #expect(bench.duty("fan") == 1)
  }
}
