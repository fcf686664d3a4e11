"""The CAN example: a kind of device in a package of its own, through the app's flags and the tool."""

import json
import os
import subprocess
import tempfile

import pytest
from helpers import BINARIES, PATIENCE, ROOT, until

PACKAGE = ROOT / "Sources/Examples/CAN"
WIRING = PACKAGE / "wiring.toml"
TOOL = BINARIES.with_name("debug") / "sprocket"


def run(*command, status=0):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30 * PATIENCE)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def node():
    scratch = BINARIES.parent / "can"
    flags = os.environ.get("SPROCKET_SWIFT_FLAGS", "").split()
    assert "Test run with 6 tests" in run("swift", "test", "--package-path", PACKAGE, "--scratch-path", scratch, *flags)
    return scratch / "debug/can-node"


def test_a_script_is_recorded_and_replayed(node, tmp_path):
    (tmp_path / "script").write_text('0.5s send bus "101#2A\\n"\n1.5s unplug bus\n1.6s plug bus\n2s end\n')
    recording = tmp_path / "run.jsonl"
    shown = run(node, "--simulate", "--board", WIRING, "--script", tmp_path / "script", "--record", recording)
    assert [line for line in shown.splitlines() if "->" in line] == [
        r'0.500000s bus -> "181#2A\n"',
        r'1.000000s bus -> "701#05\n"',
        r'2.000000s bus -> "201#00\n"',
    ]
    assert '"port":"bus","received":"101#2A\\n"' in recording.read_text()
    assert "no frame differs" in run(node, "--replay", recording)


def test_it_shows_in_the_panel_and_in_status(node, tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        tmux = ["tmux", "-S", f"{folder}/tmux"]
        run(*tmux, "new-session", "-d", "-x", "100", "-y", "40", node, "--simulate", "--board", WIRING)
        try:
            until(lambda: "bus  CAN interface" in run(*tmux, "capture-pane", "-p"), "the panel")
            run(*tmux, "send-keys", "101#07", "Enter")
            until(lambda: "answers" in (screen := run(*tmux, "capture-pane", "-p")) and "181#07" in screen, "an answer")
            assert "can.bus  connected, 7 bytes in" in run(TOOL, "status", "can-node")
            metrics = run(TOOL, "status", "can-node", "--prometheus")
            assert 'sprocket_device_connected{app="can-node",device="bus"} 1' in metrics
        finally:
            run(*tmux, "kill-server")


def test_the_tool_learns_of_the_kind_from_the_app(node):
    described = json.loads(run(node, "--describe", "--board", WIRING))
    assert ([(device["kind"], device["name"]) for device in described["devices"]], described["controls"]) == (
        [("can", "bus")],
        [],
    )
    assert "give the tool --app PROGRAM" in run(TOOL, "check", WIRING, status=78)
    assert "bus  vcan0, safe frame 201#00" in run(TOOL, "check", WIRING, "--app", node)
    unit = run(TOOL, "unit", "can-node", "--board", WIRING, "--app", node).splitlines()
    assert {"RestrictAddressFamilies=AF_UNIX AF_NETLINK AF_CAN", "IPAddressDeny=any"} <= set(unit)


def test_a_mistake_and_a_missing_interface_are_reported_through_the_tool(node, tmp_path):
    wiring = tmp_path / "w.toml"
    wiring.write_text(WIRING.read_text().replace("201#00", "201"))
    assert "w.toml:6:8: error: 'safe' cannot be '201'" in run(TOOL, "check", wiring, "--app", node, status=78)
    wiring.write_text(WIRING.read_text().replace("vcan0", "no-such-can"))
    findings = json.loads(run(TOOL, "doctor", "--board", wiring, "--app", node, "--json", status=1))
    assert findings[-1]["verdict"] == "problem"
    assert "cannot make it safe through no-such-can" in run(node, "--safe-state", "--board", wiring, status=69)
