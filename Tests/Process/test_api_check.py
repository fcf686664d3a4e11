"""`scripts/api-check`, on a small package of its own."""

import subprocess

from helpers import ROOT

MANIFEST = """// swift-tools-version: 6.0
import PackageDescription
let package = Package(
  name: "Lamp", products: [.library(name: "Lamp", targets: ["Lamp"])], targets: [.target(name: "Lamp")])
"""
RELEASED = """public struct Lamp {
  public func light() {}
  public func dim(to level: Int) {}
  package func check() {}
  @usableFromInline func wire() {}
}
"""


def test_it_objects_to_what_breaks_a_user_and_to_nothing_else(tmp_path):
    source = tmp_path / "Sources/Lamp/Lamp.swift"
    source.parent.mkdir(parents=True)
    source.write_text(RELEASED)
    (tmp_path / "Package.swift").write_text(MANIFEST)
    for command in ["init", "add .", "-c user.name=test -c user.email=test@localhost commit -m Release"]:
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True, capture_output=True)

    def check(changed):
        source.write_text(changed)
        result = subprocess.run([ROOT / "scripts/api-check", "HEAD"], cwd=tmp_path, capture_output=True, text=True)
        assert result.stdout.startswith("Lamp: "), result.stderr
        return result.returncode, result.stdout

    harmless = RELEASED.replace("check", "verify").replace("wire", "join") + "public struct Bulb {}\n"
    assert check(harmless) == (0, "Lamp: nothing breaks\n")
    status, report = check(RELEASED.replace("public func light", "package func light").replace("Int", "Double"))
    assert status == 1
    assert "light() has been removed" in report
    assert "dim(to:)" in report
