import Sprocket
import SprocketParts
import SprocketTesting
import Testing

@Suite struct ScriptAdviceTests {
  @Test(arguments: [
    ("set room 20", #"'room' is a sensor; to set what it reads, write send room "celsius 20""#),
    ("set door open", "write set INPUT on, or set INPUT off"),
  ])
  func aSetThatIsMeantForADeviceSaysWhatToWrite(line: String, advice: String) throws {
    let bench = try TestBench<Bool, Bool>(seed: false) {
      Wire(DS18B20("room"), event: true)
      Wire(Input("door"), event: true)
      Control.reading("door", { $0 })
    }
    withKnownIssue {
      bench.play("1s \(line)")
    } matching: {
      "\($0)".contains(advice)
    }
  }
}
