"""The tests that the manual shows pass: those of the tutorial, and those of the chip that it adds."""

import re
import subprocess

from helpers import BINARIES, ROOT, compiler_flags
from test_docs import IMPORTS, programs

DEBUG = BINARIES.with_name("debug")
TUTORIAL = ROOT / "docs/tutorial.md"
MAIN = "@main enum Main { static func main() async { await Testing.__swiftPMEntryPoint() as Never } }\n"


def run(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def run_tests(program, folder):
    (folder / "page.swift").write_text(IMPORTS + program.replace("@main ", "") + MAIN)
    # The libraries are those that the unit tests were linked from.
    linked = (DEBUG / "SprocketPackageTests.product/Objects.LinkFileList").read_text().split()
    objects = [path for path in linked if re.search(r"/(C[A-Z]\w+|Sprocket(?!\w*Tests|CLI)\w*)\.build/", path)]
    flags = [*compiler_flags(DEBUG), "-parse-as-library", "-lstdc++", "-lgpiod", "-lsystemd", "-ludev"]
    run("swiftc", *flags, "page.swift", *objects, "-o", "page", folder=folder)
    return run(folder / "page", folder=folder)


def test_the_page_on_buses(tmp_path):
    [program] = programs(ROOT / "docs/buses.md")
    assert "Test run with 2 tests" in run_tests(program, tmp_path)


def test_the_tutorial_in_the_folder_that_sprocket_new_makes(tmp_path):
    _, with_button, with_world = programs(TUTORIAL)
    run(DEBUG / "sprocket", "new", "porch", folder=tmp_path)
    folder = tmp_path / "porch"
    assert "Test run with 1 test" in run_tests(with_button, folder)

    sensor, broker = re.findall(r"(?ms)^```toml\n(.*?)^```", TUTORIAL.read_text())
    wiring = folder / "wiring.toml"
    wiring.write_text(wiring.read_text() + sensor)
    assert "Test run with 2 tests" in run_tests(with_world, folder)

    wiring.write_text(wiring.read_text() + broker)
    assert "dtparam=i2c_arm=on" in run(DEBUG / "sprocket", "boot-config", "--board", wiring, folder=folder)
