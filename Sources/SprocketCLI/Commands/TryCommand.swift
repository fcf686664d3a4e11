import Sprocket

extension Command {
  static let tryWiring: Command = Command(
    name: "try", summary: "show every input and sensor of a wiring file live, and pulse an output",
    details: """
      It prints each level and reading, and then each change, until Ctrl-C or a second after the pulse.
      A pulse takes an output away from its safe level, under the file's guards. It exits 1 if a guard refuses it.
      Other outputs are left as they are, but for those that the guards name, which are held safe.
      """,
    flags: [
      .board, Flag("--pulse", value: "OUTPUT,…", help: "the output to pulse, or several at once"),
      Flag("--length", value: "DURATION", help: "how long the pulse is, up to 10s (500ms)"),
      Flag("--as", value: "NAME=PART,…", help: "the part on each I²C or SPI device, such as air=sht3x"),
      Flag("--for", value: "DURATION", help: "stop after this long"), .json,
    ]
  ) { try WiringTrial(TrialPlan($0), wantsJSON: $0.wantsJSON).run() }
}
