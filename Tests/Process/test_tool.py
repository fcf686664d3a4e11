"""The `sprocket` tool, as far as it goes without hardware. The lab has the rest."""

import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from helpers import PATIENCE, ROOT

BOARD = "boards/wiring/counter.toml"
COMMANDS = [
    "boards",
    "pinout",
    "check",
    "ports",
    "pins",
    "scan",
    "read",
    "doctor",
    "new",
    "package",
    "unit",
    "status",
    "monitor",
    "export",
    "completions",
    "boot-config",
    "try",
    "self-test",
    "deploy",
]


def run(*command, cwd=ROOT, status=0, timeout=PATIENCE):
    result = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=timeout, check=False
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


@pytest.fixture
def tool(binaries):
    return lambda *arguments, **options: run(binaries / "sprocket", *arguments, **options)


def test_there_is_help_everywhere(tool):
    overview = tool("--help").stdout
    for command in COMMANDS:
        assert f"\n  {command} " in overview
        assert tool(command, "--help").stdout.startswith(f"usage: sprocket {command}")


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["bords"], 64, "did you mean 'boards'?"),
        (["check"], 64, "'check' needs FILE"),
        (["check", "Makefile"], 78, "Makefile:"),
        (["check", "boards/raspberry-pi-5.toml"], 78, "this is the description of a board"),
        (["pinout", BOARD], 78, "takes a wiring file after --wiring"),
        (["pinout", "--board", BOARD], 64, "did you mean --wiring?"),
        (["pinout", "raspbery-pi-5"], 64, "did you mean 'raspberry-pi-5'?"),
        (["pinout", "beaglebone-black", "--wiring", BOARD], 78, "a BeagleBone Black has no pin 'GPIO17'"),
        (["pins", "set", "led"], 64, "pins set NAME on|off"),
        (["pins", "get", "up"], 64, "--board FILE"),
        (["new", "a b"], 64, "cannot name a package"),
        (["new", "Sources"], 1, "is already there"),
        (["new", "x", "--sprocket", "/nowhere"], 64, "sources are not in /nowhere"),
        (["new", "/proc/x"], 1, "cannot write in /proc/x"),
    ],
)
def test_mistakes_are_explained(tool, arguments, status, text):
    assert text in tool(*arguments, status=status).stderr


def test_data_comes_as_json(tool):
    assert len(json.loads(tool("boards", "--json").stdout)) == 15
    assert isinstance(json.loads(tool("ports", "--json").stdout), list)
    pins = json.loads(tool("pinout", "raspberry-pi-4b", "--wiring", BOARD, "--json").stdout)["headers"][0]["pins"]
    uses = {pin["number"]: pin["use"] for pin in pins if "use" in pin}
    assert uses == {8: "console TX", 10: "console RX", 11: "up", 13: "down", 15: "led", 16: "beat"}
    button = json.loads(tool("check", BOARD, "--json").stdout)["pins"][0]
    assert (button["position"], button["bias"], button["drive"]) == ("J8:11", "pull-up", "push-pull")
    assert json.loads(tool("check", "Makefile", "--json", status=78).stdout)["diagnostics"][0]["severity"] == "error"


def test_a_name_stays_text_in_the_pinout(tool, tmp_path):
    name = "<script>&amp;</text>"
    (tmp_path / "w.toml").write_text(f'format = 1\nboard = "beaglebone-black"\n[pins."{name}"]\npin = "P9_12"\n')
    picture = ElementTree.fromstring(tool("pinout", "--wiring", tmp_path / "w.toml", "--svg").stdout)
    assert name in [element.text for element in picture]
    (row,) = [line for line in tool("pinout", "--wiring", tmp_path / "w.toml").stdout.splitlines() if name in line]
    assert row.split()[-5:] == ["12", "│", "GPIO1_28", "◂", name]


@pytest.mark.parametrize(("no_colour", "is_coloured"), [("", True), ("1", False)])
def test_colour_is_only_for_a_terminal_that_wants_it(binaries, tool, no_colour, is_coloured):
    assert "\x1b" not in tool("boards").stdout
    master, slave = os.openpty()
    subprocess.run([binaries / "sprocket", "boards"], stdout=slave, env={"NO_COLOR": no_colour}, check=True)
    assert (b"\x1b[" in os.read(master, 4096)) == is_coloured
    for descriptor in (master, slave):
        os.close(descriptor)


@pytest.mark.parametrize(
    ("typed", "offered"), [("pin", "pinout pins"), ("pinout radx", "radxa-rock-5b"), ("pins w", "watch")]
)
def test_bash_completes(tool, typed, offered):
    complete = f'COMP_WORDS=(sprocket {typed}); COMP_CWORD={len(typed.split())}; _sprocket; echo "${{COMPREPLY[@]}}"'
    assert run("bash", "-c", tool("completions", "bash").stdout + complete).stdout.strip() == offered


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_can_read_their_completions(tool, tmp_path, shell):
    (tmp_path / "completions").write_text(tool("completions", shell).stdout)
    assert run(shell, "-n", tmp_path / "completions").stderr == ""


def test_a_file_past_the_limits_is_refused_in_little_memory(binaries, tmp_path):
    (tmp_path / "deep.toml").write_text("a." * 500_000 + "a = 1")
    for path in [tmp_path / "deep.toml", "/dev/zero"]:
        limited = f'ulimit -d 100000; exec "{binaries}/sprocket" check "{path}"'
        assert "the limit of" in run("bash", "-c", limited, status=78).stderr


@pytest.mark.usefixtures("binaries")
def test_an_installed_tool_makes_a_package_that_tests_and_runs(tmp_path):
    long = 20 * PATIENCE
    run("make", "install", f"PREFIX={tmp_path}/prefix", timeout=long)
    sprocket = tmp_path / "prefix/bin/sprocket"
    run(sprocket, "new", "plain", cwd=tmp_path)
    assert f'path: "{tmp_path}/prefix/share/sprocket"' in (tmp_path / "plain/Package.swift").read_text()

    # The repository holds what was installed, so this also shows that those sources are enough.
    repository = shutil.copytree(tmp_path / "prefix/share/sprocket", tmp_path / "upstream.git")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Sprocket"]):
        run("git", *identity, *step, cwd=repository)
    run(sprocket, "new", "porch-light", "--sprocket", f"file://{repository}", cwd=tmp_path)
    package = tmp_path / "porch-light"
    assert "Test run with 1 test" in run("swift", "test", cwd=package, timeout=long).stdout
    (package / "script").write_text("1s press button\n10s end\n")
    simulate = ["--simulate", "--board", "wiring.toml", "--script", "script"]
    output = run("swift", "run", "porch-light", *simulate, cwd=package, timeout=long).stdout
    assert output.splitlines()[-2:] == ["1.010000s lamp on", "6.010000s lamp off"]
