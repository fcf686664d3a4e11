import Sprocket
import SprocketLinux
import SprocketRecording

extension Command {
  static let export: Command = Command(
    name: "export", operands: ["RECORDING"], summary: "print a recording's pins as VCD, for PulseView and GTKWave",
    details: "For example: sprocket export crash-0001.jsonl >crash.vcd"
  ) { arguments in
    let reader = try RecordingReader(path: arguments.operands[0])
    var export = VCDExport(reader) {
      guard StandardStream.output.write($0) else { throw Fault(.other, "cannot write to standard output") }
    }
    if try !export.run() { StandardStream.error.write("\(reader.name): it is cut off, and was exported up to there\n") }
    return 0
  }
}
