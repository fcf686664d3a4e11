import Glibc
import SprocketKinds

extension PortSpec {
  package static func examine(_ ports: [PortSpec]?, _ examination: Examination) {
    let paths = ports?.compactMap { $0.locate(examination) } ?? FoundPort.all(on: examination.host).map(\.device)
    guard !paths.isEmpty else { return }
    let processes = Processes()
    for path in paths { examine(path, among: processes, examination) }
    let isProbed = paths.contains { Udev.property("ID_MM_DEVICE_IGNORE", ofDeviceAt: $0) != "1" }
    if isProbed, processes.contains("ModemManager") {
      examination.problem(
        "ModemManager is running, and sends AT commands to new serial ports",
        fix: "sudo systemctl disable --now ModemManager, or give the port ENV{ID_MM_DEVICE_IGNORE}=\"1\" in a udev rule"
      )
    }
    if processes.contains("brltty") {
      examination.problem(
        "brltty is running, and takes some USB adapters for braille displays",
        fix: "sudo apt remove brltty, unless you use one")
    }
  }

  private func locate(_ examination: Examination) -> String? {
    do {
      if case .tcp(let address) = device {
        // It is not connected to, since a server that takes one client might drop a running app.
        freeaddrinfo(try TCPDevice.resolve(address))
        examination.ok("port '\(name)': \(address) has an address; no connection was tried")
        return nil
      }
      let path = try examination.host.serial.locate(device)
      if case .uart(let uart) = device, !UARTFinder().reachesHeader(path, as: uart) {
        examination.problem(
          "port '\(name)': \(path) is routed to other pins than the header's",
          fix: (uart.choices[0].setup.map { "\($0); " } ?? "") + "for the usual serial pins, write uart = \"header\"")
      }
      if Paths.resolve(path) != nil { return path }
    } catch .refused(let reason) {
      examination.problem("port '\(name)': \(reason)")
      return nil
    } catch {}
    examination.problem(
      "port '\(name)': \(device) is not there",
      fix: examination.board.flatMap(uart)?.setup ?? "plug it in; 'sprocket ports' lists what is there")
    return nil
  }

  /// It is not opened, since that alone would reset an Arduino.
  private static func examine(_ path: String, among processes: Processes, _ examination: Examination) {
    let device = Paths.resolve(path) ?? path
    let name = String(device.dropFirst("/dev/".count))
    let obstacle = Paths.obstacle(toUsing: device)
    // The kernel keeps 15 characters of a process's name.
    let holders = processes.holding(device).filter { $0.name[...] != examination.predecessor?.prefix(15) }
    let isConsole = Processes.kernelConsoles.contains(name)
    if let obstacle { examination.problem(Paths.explain(obstacle, opening: device, usualGroup: "dialout")) }
    if isConsole {
      examination.problem(
        "the kernel writes its messages to \(device)",
        fix: "remove that console= from the kernel's command line (on a Pi, in cmdline.txt)")
    }
    for holder in holders {
      let isLogin = holder.name.hasSuffix("getty") || holder.name == "login"
      examination.problem(
        "\(isLogin ? "a login console" : "'\(holder.name)'") (process \(holder.id)) has \(device) open",
        fix: isLogin ? "sudo systemctl mask --now serial-getty@\(name).service" : "stop it")
    }
    if obstacle == nil, !isConsole, holders.isEmpty { examination.ok("\(path) can be used") }
  }
}
