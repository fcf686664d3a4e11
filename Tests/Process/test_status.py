"""A running app's socket, and `sprocket status`."""

import json
import re
import signal
import socket
import subprocess

from helpers import until
from prometheus_client.parser import text_string_to_metric_families


def status(binaries, *words, code=0):
    done = subprocess.run([binaries / "sprocket", "status", *words], capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stdout + done.stderr


def connect(run_folder, request=b""):
    client = socket.socket(socket.AF_UNIX)
    client.connect(str(run_folder / "counter/socket"))
    # The app may have refused this client already, and then even a send of nothing fails.
    if request:
        client.sendall(request)
    return client


def watch(run_folder):
    """A client that has been let in, and keeps its place until it closes."""
    client = connect(run_folder, b'{"command":"watch"}\n')
    assert client.recv(1000).startswith(b'{"type":"header"')
    return client


def test_the_three_forms_agree_with_what_happened(binaries, start, pty, run_folder):
    start("counter")
    assert [pty.peer.ask(line) for line in ["inc", "inc", "inc", "x" * 5000]][-2:] == ["count 3", "error"]
    assert [path.stat().st_mode & 0o777 for path in [run_folder / "counter", run_folder / "counter/socket"]] == [
        0o700,
        0o600,
    ]

    found = json.loads(status(binaries, "counter", "--json"))
    assert (found["frame"]["count"], found["events"], found["ringHighWater"] >= 1) == (3, 5, True)
    assert [(pin["isOn"], pin["changes"]) for pin in found["pins"] if pin["name"] == "led"] == [(True, 3)]
    assert {"state": "connected", "receivedBytes": 5013, "sentBytes": 30}.items() <= found["ports"][0].items()
    assert 0 < found["latencySeconds"]["p50"] <= found["latencySeconds"]["p99"] <= found["latencySeconds"]["max"]

    text = status(binaries, "counter")
    assert re.search(r"led +output +on +3 changes", text)
    assert "console lost 5000 bytes in and 0 out" in text

    families = text_string_to_metric_families(status(binaries, "counter", "--prometheus"))
    samples = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
    assert samples["sprocket_frame", "count", "counter"] == 3
    assert samples["sprocket_port_lost_input_bytes_total", "console", "counter"] == 5000


def test_clients_that_stall_flood_or_talk_nonsense_hold_up_nothing(binaries, start, pty, run_folder):
    app = start("counter")
    assert pty.peer.ask("get") == "count 0"
    descriptors = app.descriptors()
    assert b"error" in connect(run_folder, b"\xff{\n").recv(1000)
    clients = [watch(run_folder), *(connect(run_folder) for _ in range(12))]
    pty.peer.exchange(b"inc\n" * 200_000, lambda got: got.endswith(b"count 200000\n"))
    for client in clients:
        client.close()
    until(lambda: app.descriptors() == descriptors, "the clients to be let go")
    assert json.loads(status(binaries, "counter", "--json"))["frame"]["count"] == 200_000


def test_the_eighth_client_is_served_and_the_ninth_is_told_why_not(binaries, start, run_folder):
    app = start("counter")
    clients = [watch(run_folder) for _ in range(7)]
    descriptors = app.descriptors()
    for _ in range(20):
        assert "count" in status(binaries, "counter")
        # A client's place is given up before its descriptor.
        until(lambda: app.descriptors() == descriptors, "the tool to be let go")
    clients.append(watch(run_folder))
    assert "already has 8 clients" in status(binaries, "counter", code=1)


def test_a_hung_app_and_an_absent_one_are_told_apart(binaries, start, pty, run_folder):
    app = start("TestRig", waits_for="status connected")
    assert "you are running TestRig" in status(binaries, "counter", code=1)
    pty.peer.send(b"spin\n")
    app.wait_for("spinning")
    assert "its reducer may have hung" in status(binaries, "TestRig", code=1)
    app.process.send_signal(signal.SIGKILL)
    app.wait()
    assert "no app called 'TestRig' is running" in status(binaries, "TestRig", code=1)


def test_a_folder_that_others_can_change_is_not_used(start, pty, run_folder):
    run_folder.mkdir()
    run_folder.chmod(0o777)
    start("counter", waits_for="there is no socket")
    assert pty.peer.ask("get") == "count 0"
    assert list(run_folder.iterdir()) == []
