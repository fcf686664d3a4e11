import SprocketKinds

/// The kinds that any wiring file may have a section for. Others come with an app's claims.
package let builtInKinds: [any DeviceKind.Type] = [
  PinSpec.self, PortSpec.self, I2CSpec.self, SPISpec.self, PWMSpec.self, SensorSpec.self,
]

extension WiringFile {
  package init(_ source: SourceFile, on machine: Machine = .none, skipsOtherKinds: Bool = false) {
    self.init(source, kinds: builtInKinds, on: machine, otherKinds: skipsOtherKinds ? .skip : .refuse())
  }
}

extension PreparedApp {
  package init<A: App>(_ app: A, wiring file: WiringFile?, makeProgram: (A) -> Program) throws {
    try self.init(app, wiring: file, builtIn: builtInKinds, makeProgram: makeProgram)
  }

  package init(_ program: Program, wiring file: WiringFile?) throws {
    try self.init(program, wiring: file, builtIn: builtInKinds)
  }
}
