import SprocketKinds

extension Examination {
  /// Examines the devices of a wiring file, and on a Raspberry Pi, what its firmware has been told of them.
  package static func of(
    _ plan: HardwarePlan, kinds: [any DeviceKind.Type], directions: PinDirections, replacing predecessor: String? = nil
  ) -> Examination {
    let examination = Examination(of: plan, kinds: kinds, replacing: predecessor)
    if let board = examination.board, !board.configFilters.isEmpty {
      BootConfig(for: plan, on: board, directions: directions)
        .examine(on: board, examination)
    }
    return examination
  }
}

extension BootConfig {
  /// Where `config.txt` may be. Before Debian 12 it was in `/boot`. Later systems leave only a note in that place.
  private static let folders: [String] = ["/boot/firmware", "/boot"]

  fileprivate func examine(on board: BoardDescription, _ examination: Examination) {
    guard !settings.isEmpty else { return }
    func text(at path: String) -> String? { try? SourceFile(reading: path, faultKind: .other).text }
    guard let folder = Self.folders.first(where: { Paths.resolve($0 + "/config.txt") != nil }),
      case let path = folder + "/config.txt", let contents = text(at: path)
    else {
      return examination.note(
        "there is no config.txt that can be read in \(Self.folders.alternatives)",
        fix: "mount the boot partition; 'sprocket boot-config' prints what the file needs")
    }
    let config = ConfigText(contents, filters: board.configFilters) { text(at: "\(folder)/\($0)") }
    for setting in settings {
      let what = "\(setting.line), for \(setting.purpose)"
      let fix = "add it at the end, below a line [all], and reboot"
      switch (config.has(setting.line), setting.controller.map(DeviceTree.isRunning)) {
      case (true, false?):
        examination.problem(
          "\(path) has \(what), but it is not in effect",
          fix: "reboot; if that does not help, 'sudo vclog --msg' shows what the firmware made of it")
      case (true, _): examination.ok("\(path) has \(what)")
      // The line is missing, but the controller is running. The device's kind checks how it is set up.
      case (false, true?): break
      case (false, nil) where !setting.isUrgent: examination.note("\(path) lacks \(what)", fix: fix)
      case (false, _): examination.problem("\(path) lacks \(what)", fix: fix)
      }
    }
  }
}
