import Sprocket

extension Command {
  static let completions: Command = Command(
    name: "completions", operands: ["bash|zsh|fish"], summary: "print completions for a shell",
    details: "'make install' installs them. To try them in bash: source <(sprocket completions bash)",
    choices: ["bash", "zsh", "fish"]
  ) { arguments in
    switch arguments.operands[0] {
    case "bash": say(Completions.bash)
    case "zsh": say(Completions.zsh)
    case "fish": say(Completions.fish)
    default: throw Fault(.usage, "there are completions for bash, zsh and fish")
    }
    return 0
  }
}

/// Each shell offers a command's flags and choices, and falls back to file names.
private enum Completions {
  private static var names: String { Tool.commands.map(\.name).joined(separator: " ") }

  private static func words(of command: Command) -> String {
    (command.choices + command.flags.map(\.name) + ["--help"]).joined(separator: " ")
  }

  static var bash: String {
    """
    _sprocket() {
      local words="\(names) --help --version"
      [ "$COMP_CWORD" -eq 1 ] || case "${COMP_WORDS[1]}" in
    \(Tool.commands.map { "    \($0.name)) words=\"\(words(of: $0))\" ;;" }.joined(separator: "\n"))
      esac
      case "${COMP_WORDS[COMP_CWORD - 1]}" in
        --board | --wiring | --sprocket) words= ;;
        check) [[ "${COMP_WORDS[COMP_CWORD]}" == -* ]] || words= ;;
      esac
      mapfile -t COMPREPLY < <(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}")
    }
    complete -o default -F _sprocket sprocket
    """
  }

  static var zsh: String {
    """
    #compdef sprocket
    if (( CURRENT == 2 )); then
      compadd -- \(names) --help --version
    else
      case $words[2] in
    \(Tool.commands.map { "    \($0.name)) compadd -- \(words(of: $0)) ;;" }.joined(separator: "\n"))
      esac
      _files
    fi
    """
  }

  static var fish: String {
    Tool.commands.map { command in
      """
      complete -c sprocket -f -n __fish_use_subcommand -a \(command.name) -d \(command.summary.debugDescription)
      complete -c sprocket -n '__fish_seen_subcommand_from \(command.name)' -a '\(words(of: command))'
      """
    }.joined(separator: "\n")
  }
}
