import SprocketCore

/// The board that a wiring file's header names refer to, and the way from such a name to a line or a device.
public struct BoardChoice {
  private enum State {
    case known(BoardDescription)
    /// "auto", away from any known board: the one that fits the names best stands in, so that they are still checked.
    case standIn(BoardDescription)
    /// There is no board, and why. Nil if the report already says.
    case missing(problem: (message: String, fix: String)?)
  }

  private let state: State

  package init(_ board: BoardDescription) {
    state = .known(board)
  }

  /// - Parameters:
  ///   - names: The names of header pins in the file.
  ///   - buses: Those of its UARTs and other header buses.
  package init(_ entry: WiringValue?, on machine: Machine, names: [String], buses: [String]) {
    guard let entry else {
      state = .missing(problem: ("the file does not say which board", "add board = \"auto\" below 'format'"))
      return
    }
    guard let text = entry.text(like: "auto") else {
      state = .missing(problem: nil)
      return
    }
    if text.folded != "auto" {
      state = Self.board(named: text, entry, on: machine).map(State.known) ?? .missing(problem: nil)
    } else if let board = machine.board {
      state = .known(board)
    } else if !machine.isLive, !(names + buses).isEmpty, let board = Self.bestFit(for: names, buses: buses) {
      state = .standIn(board)
      if !machine.compatible.isEmpty {
        entry.warning(
          "this machine is \(machine.summary), so an app will refuse this file here",
          fix: "give 'board' the path of a description, or use 'chip' and 'line'")
      }
    } else {
      let fix = "give 'board' the path of a description, or use 'chip' and 'line'; to run without hardware, --simulate"
      state = .missing(problem: ("this machine is \(machine.summary)", fix))
    }
  }

  private static func board(named text: String, _ entry: WiringValue, on machine: Machine) -> BoardDescription? {
    var board: BoardDescription?
    if Boards.isPath(text) {
      let folder = entry.report.file.path.split(separator: "/", omittingEmptySubsequences: false).dropLast()
      do {
        board = try Boards.read(path: text.hasPrefix("/") ? text : (folder + [text[...]]).joined(separator: "/"))
      } catch {
        entry.report.error(at: entry.place, "this description cannot be used", fix: "mend what is listed below")
        entry.report.appendix = "\(error)"
      }
    } else {
      board = Boards.named(text) ?? entry.reject(Boards.advice(forUnknown: text))
    }
    // A description with nothing to recognise it by is taken on trust.
    guard let board, !board.compatible.isEmpty, !machine.matches(board) else { return board }
    let message = "the file is for \(board.titleWithArticle), but this machine is \(machine.summary)"
    let fix = "check the wiring against this board and name it here; to run without hardware, --simulate"
    if machine.isLive {
      entry.error(message, fix: fix)
    } else if !machine.compatible.isEmpty {
      entry.warning(message, fix: fix)
    }
    return board
  }

  private static func bestFit(for names: [String], buses: [String]) -> BoardDescription? {
    // A few names are enough to tell the boards apart, however many the file has.
    let (names, buses) = (names.prefix(32), buses.prefix(8))
    func fit(_ board: BoardDescription) -> Int {
      let known = board.uartNames + board.buses.map(\.name)
      return names.count { board.pin(named: $0) != nil }
        + buses.count { name in known.contains { $0.folded == name.folded } }
    }
    guard let usual = Boards.named("raspberry-pi-5") else { return nil }
    if fit(usual) == names.count + buses.count { return usual }
    return Boards.all.reduce(usual) { fit($1) > fit($0) ? $1 : $0 }
  }

  /// The board, unless it is only a stand-in.
  package var known: BoardDescription? {
    if case .known(let board) = state { board } else { nil }
  }

  /// The board, if the file names one. With "auto", away from any known board, it is one that fits the names.
  public var description: BoardDescription? {
    switch state {
    case .known(let board), .standIn(let board): board
    case .missing: nil
    }
  }

  /// The board, for a value that means nothing without one. If there is none, that is reported.
  public func board(for entry: WiringValue) -> BoardDescription? {
    if case .missing(let problem?) = state {
      entry.report.error(
        at: entry.place, "\((entry.scalarText ?? "").quoted) needs a board, but \(problem.message)", fix: problem.fix)
    }
    return description
  }
}
