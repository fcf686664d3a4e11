import Sprocket
import SprocketBoards
import SprocketLinux

/// Lays out a program, and its service if it has one, and has dpkg pack them.
struct DebianPackage {
  let name: String
  let version: String
  let maintainer: String
  let target: BuildTarget

  // Packages of one name, for two boards, may be being made at once.
  private var workFolder: String { "\(Paths.resolve(".") ?? ".")/.build/package/\(name)-\(ThisProcess.id)" }
  private var root: String { workFolder + "/root" }

  /// Returns the package's path.
  func make(program: String, service: (files: ServiceFiles, wiring: [String: [UInt8]])?, in folder: String) throws
    -> String
  {
    let removal = Subprocess(["rm", "-rf", "--", workFolder])
    try removal.run()
    defer { try? removal.run() }
    let installed = "\(root)/usr/bin/\(name)"
    try writeFile("", to: installed, mode: 0o755)
    try target.strip(program, to: installed)
    // dpkg-shlibdeps finds the top of the package by this.
    try makeFolder("\(root)/DEBIAN")
    var dependencies = try target.dependencies(of: installed, workingIn: workFolder)
    if let service {
      try add(service.files, wiring: service.wiring)
      dependencies += ", init-system-helpers, systemd (>= 252), udev"
    }
    try writeFile(LicenceNotices.text(for: name), to: "\(root)/usr/share/doc/\(name)/copyright")
    try addChangelogAndSums()
    let kibibytes = (Paths.status(of: installed)?.st_size ?? 0) / 1024 + 16
    try writeFile(control(dependencies: dependencies, kibibytes: kibibytes), to: "\(root)/DEBIAN/control")

    let path = "\(folder)/\(name)_\(version)_\(target.architecture).deb"
    try makeFolder(folder)
    // dpkg takes the modes as they are, and this user's umask must not decide them.
    try Subprocess(["chmod", "-R", "u=rwX,go=rX,g-s", root]).run()
    _ = try Subprocess(["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, path]).output()
    return path
  }

  private func add(_ service: ServiceFiles, wiring: [String: [UInt8]]) throws {
    for (path, text) in service.files { try writeFile(text, to: "\(root)/usr/lib/\(path)") }
    for (file, bytes) in wiring { try writeFile(bytes: bytes, to: "\(root)/etc/\(name)/\(file)") }
    try writeFile(wiring.keys.sorted().map { "/etc/\(name)/\($0)\n" }.joined(), to: "\(root)/DEBIAN/conffiles")
    let scripts = [
      "postinst": PackageResources.postinst, "prerm": PackageResources.prerm, "postrm": PackageResources.postrm,
    ]
    for (script, bytes) in scripts {
      try writeFile(
        Template(bytes).filled(["NAME": [name], "SUBSYSTEM": service.subsystems]), to: "\(root)/DEBIAN/\(script)",
        mode: 0o755)
    }
  }

  /// Debian's policy requires a changelog, and `dpkg --verify` needs the checksums.
  private func addChangelogAndSums() throws {
    let script = #"""
      set -e -o pipefail; cd "$1"
      printf '%s (%s) unstable; urgency=medium\n\n  * Built with Sprocket.\n\n -- %s  %s\n' \
        "$2" "$3" "$4" "$(date -R)" | gzip -9n >"usr/share/doc/$2/$5"
      find usr -type f -exec md5sum {} + >DEBIAN/md5sums
      """#
    let file = version.contains("-") ? "changelog.Debian.gz" : "changelog.gz"
    try Subprocess(["bash", "-c", script, "-", root, name, version, maintainer.printable, file], name: "md5sum").run()
  }

  private func control(dependencies: String, kibibytes: Int) -> String {
    """
    Package: \(name)
    Version: \(version)
    Architecture: \(target.architecture)
    Maintainer: \(maintainer.printable)
    Installed-Size: \(kibibytes)
    Depends: \(dependencies)
    Section: embedded
    Priority: optional
    Description: \(name), built with Sprocket
     The Swift runtime is inside the program, so no toolchain is needed.

    """
  }
}
