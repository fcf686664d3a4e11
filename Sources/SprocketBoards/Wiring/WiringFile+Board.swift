import SprocketCore
import SprocketDrivers

// What a board's description has to say against a file. None of it is certain to be wrong, so these are warnings.
extension WiringFile {
  func checkAgainstBoard() {
    guard let board else { return }
    var uartPins: [String: String] = [:]
    for port in ports {
      guard case .path(let path) = port.spec.device else { continue }
      if let caution = board.deviceCautions[path] {
        report.warning(
          at: port.place, "\(path) on \(board.titleWithArticle): \(caution)",
          fix: "for the header, write uart = \"\(board.uarts.first?.name ?? "")\"")
      }
      for uart in board.uarts where uart.device == path {
        uartPins[uart.tx] = "TX of port \(port.spec.name.quoted)"
        uartPins[uart.rx] = "RX of port \(port.spec.name.quoted)"
      }
    }

    for table in pins {
      guard let pin = table.spec.line.flatMap(board.pin(at:)) else { continue }
      if let use = uartPins[pin.position] {
        report.warning(
          at: table.place, "\(pin.title) is also \(use)", fix: "use another pin; claiming this one cuts the port off")
      }
      if let caution = pin.caution {
        report.warning(
          at: table.place, "\(pin.title) may not be free: \(caution)",
          fix: "use another pin, unless you have seen to that")
      }
      guard let bias = table.spec.bias else { continue }
      if board.ignoresBias {
        report.warning(
          at: table.place, "the kernel of \(board.titleWithArticle) ignores 'bias'",
          fix: "remove it, and fit a resistor")
      } else if let fixed = pin.fixedBias, fixed != bias {
        report.warning(
          at: table.place, "\(pin.title) has a fixed resistor that overpowers this 'bias'", fix: "use another pin")
      }
    }
  }
}
