import Sprocket
import SprocketKinds

extension Command {
  static let bootConfig: Command = Command(
    name: "boot-config", summary: "print what config.txt needs for a wiring file",
    details: """
      It covers buses, UARTs, PWM, 1-Wire, and each output's safe level from power-up, and changes no file.
      A pin is an output if it has 'safe', 'drive' or a guard, or if the app after --app uses it as one.
      For a board with no config.txt, it says what to turn on. 'sprocket doctor' compares this with the running system.
      """,
    flags: [.board, .app, Flag("--for", value: "BOARD", help: "the board that \"auto\" stands for"), .json]
  ) { arguments in
    let sheet = try BootSheet(arguments)
    if arguments.wantsJSON { try say(json: sheet.sections) } else { say(sheet.text) }
    return 0
  }
}

/// What a wiring file needs at boot. Away from a board, a file for any Raspberry Pi gets a section for each family.
private struct BootSheet {
  struct Section: Encodable {
    /// Nil for a board with no `config.txt`.
    let filter: String?
    let settings: [BootConfig.Setting]
    let advice: [String]
  }

  private let title: String
  private(set) var sections: [Section] = []

  init(_ arguments: Arguments) throws {
    let file = try Self.wiring(arguments)
    guard let board = file.board else {
      throw Fault(.usage, "the file does not say which board; add board = \"auto\" to it, and give --for BOARD")
    }
    let devices = try arguments.appDescription(wiring: file.report.file.path)?.devices
    let roles = devices?.filter { $0.kind == PinSpec.section }.map {
      $0.role == "input" ? Claim.input($0.name) : .output($0.name)
    }
    func config(_ file: WiringFile) -> BootConfig {
      BootConfig(
        for: file.plan, on: file.board ?? board,
        directions: roles.map(PinDirections.init(of:)) ?? PinDirections(of: file))
    }
    guard file.isBoardAStandIn, !board.configFilters.isEmpty else {
      let only = config(file)
      title = board.titleWithArticle
      sections = [
        Section(filter: board.configFilters.isEmpty ? nil : "all", settings: only.settings, advice: only.advice)
      ]
      return
    }
    title = "any Raspberry Pi"
    var families: [String: BootConfig] = [:]
    for model in Boards.all {
      let read = file.reread(on: Machine(compatible: model.compatible, isLive: false))
      guard let family = model.configFilters.first, !read.report.hasErrors else { continue }
      if let other = families.updateValue(config(read), forKey: family), other != families[family] {
        throw Fault(.usage, "the file is not the same for every model of [\(family)]; give --for BOARD")
      }
    }
    sections = Self.sections(of: families.sorted { $0.key < $1.key })
  }

  private static func wiring(_ arguments: Arguments) throws -> WiringFile {
    let named = try arguments["--for"].map { name in
      guard let board = Boards.named(name) else {
        throw Fault(.usage, "there is no board \(name.printable.quoted); \(Boards.advice(forUnknown: name))")
      }
      return Machine(compatible: board.compatible, isLive: true)
    }
    let machine = named ?? .this(isLive: false)
    let file = try WiringFile(reading: arguments.wiringPathOrUsual, on: machine, skipsOtherKinds: true).checked()
    if case let warnings = file.report.text, !warnings.isEmpty { StandardStream.error.write(warnings + "\n") }
    return file
  }

  /// What all have in common comes last, since later lines of the file must not fall under a family's filter.
  private static func sections(of families: [(key: String, value: BootConfig)]) -> [Section] {
    let settings =
      families.first?.value.settings.filter { setting in
        families.allSatisfy { $0.value.settings.contains { $0.line == setting.line } }
      } ?? []
    let advice =
      families.first?.value.advice.filter { text in families.allSatisfy { $0.value.advice.contains(text) } } ?? []
    let own = families.map { filter, config in
      Section(
        filter: filter, settings: config.settings.filter { !settings.map(\.line).contains($0.line) },
        advice: config.advice.filter { !advice.contains($0) })
    }
    return own.filter { !$0.settings.isEmpty || !$0.advice.isEmpty } + [
      Section(filter: "all", settings: settings, advice: advice)
    ]
  }

  var text: String {
    guard sections[0].filter != nil else {
      let advice = sections[0].advice.isEmpty ? ["Nothing has to be turned on."] : sections[0].advice
      return (["On \(title):"] + advice.map { "- " + $0 }).map(\.printable).joined(separator: "\n")
    }
    // The firmware reads 98 characters of a line, and takes a comment only at the start of one.
    func comment(_ text: String) -> [String] {
      text.printable.split(separator: " ").reduce(into: ["#"]) { lines, word in
        if lines[lines.count - 1].utf8.count + word.utf8.count > 90 { lines.append("#") }
        lines[lines.count - 1] += " " + word
      }
    }
    let lines = sections.flatMap { section in
      ["[\(section.filter ?? "all")]"] + section.settings.flatMap { comment($0.purpose) + [$0.line.printable] }
        + section.advice.flatMap(comment)
    }
    return (comment("For \(title). Add this at the end of /boot/firmware/config.txt, and reboot.") + lines)
      .joined(separator: "\n")
  }
}
