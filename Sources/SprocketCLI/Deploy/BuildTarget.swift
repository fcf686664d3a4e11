import Sprocket
import SprocketBoards
import SprocketLinux

/// The system that a package is built for, and the way to run its tools.
struct BuildTarget {
  static let flag: Flag = Flag(
    "--target", value: "SYSTEM", help: "debian13-arm64 or debian13-amd64; without it, this machine")

  /// Debian's name for the processor.
  let architecture: String
  private let isInBuildRoot: Bool

  private var isCross: Bool { isInBuildRoot && architecture == "arm64" }

  init(named name: String?) throws {
    isInBuildRoot = name != nil
    switch name?.lowercased() {
    case nil:
      // So that its absence is found before the build, and not after.
      _ = try Subprocess(["dpkg-shlibdeps", "--version"]).output()
      architecture = try Subprocess(["dpkg", "--print-architecture"]).output().trimmed
    case "debian13-arm64": architecture = "arm64"
    case "debian13-amd64": architecture = "amd64"
    case let other?:
      throw Fault(.usage, "there is no target \(other.printable.quoted); use debian13-arm64 or debian13-amd64")
    }
    // The first tool would make it anyway, and then be blamed for its failure.
    if isInBuildRoot { try tool(["true"], name: "preparing the build root").run() }
  }

  func tool(_ words: [String], name: String? = nil) -> Subprocess {
    guard isInBuildRoot else { return Subprocess(words, name: name) }
    let script = String(decoding: PackageResources.debian13, as: UTF8.self)
    // Two architectures that shared a build folder would each undo the other's plan of the build.
    let folder = isCross ? ["env", "SWIFTPM_BUILD_DIR=.build/debian13-arm64"] : []
    return Subprocess(["bash", "-c", script, "debian13"] + folder + words, name: name ?? words[0])
  }

  /// Builds a product with the Swift runtime inside it, and returns its path.
  func build(_ product: String) throws -> String {
    var command = ["swift", "build", "-c", "release", "--static-swift-stdlib"]
    if isCross { command += ["--destination", "/usr/lib/swift-arm64/destination.json"] }
    command += (ThisProcess.environment("SPROCKET_SWIFT_FLAGS") ?? "").split(separator: " ").map(String.init)
    try tool(command + ["--product", product]).run()
    return try tool(command + ["--show-bin-path"]).output().trimmed + "/\(product)"
  }

  /// A program that was built for this target.
  func program(_ words: [String]) -> Subprocess { tool((isCross ? ["qemu-aarch64"] : []) + words) }

  func strip(_ program: String, to path: String) throws {
    // The symbols stay, so that a debugger can name what it finds.
    try tool([isCross ? "aarch64-linux-gnu-strip" : "strip", "--strip-debug", "-o", path, program]).run()
  }

  /// The packages that hold a program's libraries, at the versions that it needs.
  func dependencies(of program: String, workingIn folder: String) throws -> String {
    // dpkg-shlibdeps insists on this file, and needs nothing from it.
    try writeFile("", to: "\(folder)/debian/control")
    // On Debian 13 it warns that libc diverts /lib64, which changes nothing.
    let script = #"cd "$1" && DEB_HOST_ARCH="$2" dpkg-shlibdeps --warnings=0 -O "$3" 2> >(grep -v diversion >&2)"#
    let output = try tool(["bash", "-c", script, "-", folder, architecture, program], name: "dpkg-shlibdeps").output()
    return output.drop { $0 != "=" }.dropFirst().trimmed
  }
}
