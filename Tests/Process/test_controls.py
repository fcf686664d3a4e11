"""`sprocket get` and `set`, and the other views of an app's controls."""

import json
import os
import shutil
import subprocess
import tempfile

import pytest
from helpers import BINARIES
from prometheus_client.parser import text_string_to_metric_families

PINS = "format = 1\n" + "".join(f'[pins.{pin}]\npin = "virtual"\n' for pin in ["sensor", "lamp", "door"])


@pytest.fixture
def app(launch):
    app = launch(PINS)
    app.status()
    return app


def run(app, command, *words, program=BINARIES / "sprocket", **options):
    return subprocess.run([program, command, app.socket, *words], capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    ("name", "words", "shown"),
    [
        ("set-point", ["18.5"], "18.5"),
        ("Set_Point", ["21 °C"], "21"),
        ("measure", ["-3.5"], "-3.5"),
        ("door", ["ON"], "on"),
        ("mode", ["boost"], "boost"),
        ("start", ["7:05"], "07:05:00"),
        ("label", ["--", "--help"], "--help"),
        ("label", [""], ""),
    ],
)
def test_get_prints_what_set_has_set(app, name, words, shown):
    assert app.tool("set", name, *words) == ""
    assert app.tool("get", name) == shown + "\n"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["set-point", "99"], "'set-point' cannot be '99'; it takes a number from 5 to 35 °C"),
        (["set-point", "warm"], "cannot be 'warm'"),
        (["set-point"], "needs a value"),
        (["label"], "needs a value"),
        (["label", "x" * 41], "cannot hold 41 characters"),
        (["label", "x" * 100_000], "too long"),
        (["label", b"K\xfcche"], "not UTF-8"),
        (["mode", "\x1b[2J"], r"cannot be '\x1b[2J'; it takes none, eco or boost"),
        (["temperature", "5"], "is a reading"),
        (["set-piont", "5"], "did you mean 'set-point'?"),
    ],
)
def test_a_refused_set_exits_1_and_says_why(app, words, reason):
    done = run(app, "set", *words)
    assert (done.returncode, done.stdout) == (1, "")
    assert reason in done.stderr
    assert app.frame()["commands"] == 0


def test_one_declaration_gives_get_describe_status_and_prometheus(app):
    assert app.tool("get", "temperature") == "unknown\n"
    assert 'control="temperature",unit' not in app.tool("status", "--prometheus")
    app.tool("set", "measure", "21.456")
    app.tool("set", "ring")
    run(app, "set", "minutes", "61")

    controls = {control["name"]: control for control in json.loads(app.tool("get", "--json"))["controls"]}
    assert [controls[name]["value"] for name in ["temperature", "open", "bell", "ring"]] == [21.46, False, "long", None]
    minutes = {"type": "number", "unit": "min", "min": 1, "max": 60, "step": 1, "isSettable": True, "refusals": 1}
    assert minutes.items() <= controls["minutes"].items()
    assert json.loads(app.tool("get", "minutes", "--json")) == controls["minutes"]
    for text in [app.tool("get"), app.tool("status")]:
        assert "5 min (takes a whole number from 1 to 60 min), 1 refused" in " ".join(text.split())

    described = json.loads(subprocess.check_output([BINARIES / "MQTTRig", "--describe", "--board", app.board]))
    running = {"value", "refusals"}
    assert described["controls"] == [{key: one[key] for key in one.keys() - running} for one in controls.values()]

    families = text_string_to_metric_families(app.tool("status", "--prometheus"))
    samples = {(one.name, *list(one.labels.values())[1:]): one.value for family in families for one in family.samples}
    assert samples["sprocket_control", "temperature", "°C"] == 21.46
    assert samples["sprocket_control_refusals_total", "minutes"] == 1
    assert samples["sprocket_control_refusals_total", 'a/b+#%"{{ü}}'] == 0
    assert [samples["sprocket_control_choice", "mode", choice] for choice in ["none", "eco", "boost"]] == [0, 1, 0]


def test_another_user_may_neither_get_nor_set(app):
    assert app.socket.stat().st_mode & 0o777 == 0o600
    if os.geteuid() != 0:
        assert "CI" not in os.environ, "only root can become another user"
        pytest.skip("ONLY ROOT CAN BECOME ANOTHER USER")
    # So that the socket's own mode is all that stands in the way.
    app.socket.parent.parent.chmod(0o755)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        nobody = {"program": shutil.copy(BINARIES / "sprocket", folder), "user": 65534, "group": 65534, "cwd": "/"}
        for words in [["set", "door", "on"], ["get"]]:
            done = run(app, *words, **nobody)
            assert done.returncode == 1
            assert "closed to other users" in done.stderr
    assert app.frame()["commands"] == 0


def test_a_script_sets_controls_and_prints_their_changes_also_after_a_power_cut(binaries, tmp_path):
    (tmp_path / "script").write_text("1s set set-point 18.5\n2s press ring\n3s set measure 4\n4s cut power\n1min end\n")
    command = [binaries / "MQTTRig", "--simulate", "--script", tmp_path / "script"]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert {"1.000000s set-point = 18.5 °C", "2.000000s bell = long", "3.000000s measure = 4"} <= set(lines)
    assert [line.split(" = ")[1] for line in lines if "set-point" in line] == ["20 °C", "18.5 °C", "20 °C"]
    assert not any("temperature" in line for line in lines)
