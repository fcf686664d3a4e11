"""--record, --replay and `sprocket export`, with real processes."""

import json
import os
import random
import signal
import subprocess
from itertools import groupby

import pytest
from helpers import PATIENCE, ROOT


def run(*command, status=0):
    done = subprocess.run(command, capture_output=True, text=True, timeout=5 * PATIENCE)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def stop(app):
    app.process.send_signal(signal.SIGTERM)
    assert app.wait() == 0


def test_noise_replays_clean_and_a_changed_reducer_is_caught(binaries, start, pty, tmp_path):
    recording = tmp_path / "run.jsonl"
    recording.touch(0o644)
    app = start("counter", flags=["--record", recording])
    noise = random.Random(1).randbytes(200_000) + b"x" * 9000 + b"\n"
    pty.peer.exchange(noise + b"blink 1\ninc\ninc\ndec\ninc\ninc\ndec\n", lambda got: got.endswith(b"3\ncount 2\n"))
    stop(app)
    assert recording.stat().st_mode & 0o077 == 0
    assert "no frame differs" in run(binaries / "counter", "--replay", recording)

    received = run("jq", "-c", 'select(.type == "port").received // empty | explode[]', recording)
    assert bytes(map(int, received.split()))[: len(noise)] == noise
    last = run("jq", 'select(.event.console.received == "dec").n', recording).split()[-1]
    report = run(binaries / "ChangedCounter", "--replay", recording, status=1)
    assert f"the frame differs after event {last}," in report
    assert "count: recorded 2, now 0" in report
    assert "is already there" in start("counter", flags=["--record", recording], waits_for="already").log()


def test_a_million_events_replay_in_flat_memory(binaries, million_events, tmp_path):
    with million_events.open("rb") as whole:
        (tmp_path / "short.jsonl").write_bytes(whole.read(5_000_001))
    replay = ["/usr/bin/time", "-f", "peak %M", binaries / "counter", "--replay"]
    short, long = run(*replay, tmp_path / "short.jsonl"), run(*replay, million_events)
    assert "cut off in line" in short
    assert "1000002 events replayed, and no frame differs" in long
    assert "replaying event" in long
    assert int(long.split("peak ")[1]) < int(short.split("peak ")[1]) + 1000


def test_sigrok_finds_the_same_edges(binaries, tmp_path):
    chance = random.Random(2)
    steps = "".join(f"+{chance.randint(25, 60)}ms press {chance.choice(['up', 'down'])} for 20ms\n" for _ in range(30))
    (tmp_path / "script").write_text(f'1ms send console "blink 7\\n"\n{steps}')
    recording = tmp_path / "run.jsonl"
    run(binaries / "counter", "--simulate", "--script", tmp_path / "script", "--record", recording)
    (tmp_path / "run.vcd").write_text(run(binaries / "sprocket", "export", recording))

    table = run(
        "sigrok-cli", "-I", "vcd", "-i", tmp_path / "run.vcd", "-O", "csv:header=false:label=channel"
    ).splitlines()
    names = next(row for row in table if row.startswith("up,")).split(",")
    samples = [row for row in table if row[0] in "01"]
    entries = [json.loads(line) for line in recording.read_text().splitlines()]
    assert names == ["up", "down", "led", "beat"]
    for column, name in enumerate(names):
        found, time = [], 0
        for level, same in groupby(row[2 * column] for row in samples):
            found.append((time, level == "1"))
            time += sum(1 for _ in same)
        recorded = [(entry["t"] // 1000, entry["on"]) for entry in entries if entry.get("pin") == name]
        assert len(recorded) > 10
        assert found == [(0, False), *recorded]


def recording_of(command, binaries, tmp_path, ending):
    """What the flight recorder leaves when TestRig is sent a command and never gets past it."""
    (tmp_path / "script").write_text('1s send console "hello\\n"\n')
    run(binaries / "TestRig", "--simulate", "--script", tmp_path / "script", "--record", tmp_path / "whole.jsonl")
    entries = [json.loads(line) for line in (tmp_path / "whole.jsonl").read_text().splitlines()]
    last = [entry.get("event") for entry in entries].index({"console": {"received": "hello"}})
    entries[last]["event"]["console"]["received"] = command
    del entries[last]["changes"]
    kept = [*entries[: last + 1], {"type": "end", "t": entries[last]["t"], "signal": ending}]
    (tmp_path / "crash.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in kept))
    return tmp_path / "crash.jsonl", entries[last]["n"]


def test_a_replay_that_hangs_names_the_event(binaries, tmp_path):
    recording, number = recording_of("spin", binaries, tmp_path, signal.SIGABRT)
    command = [binaries / "TestRig", "--replay", recording, "--log-level", "error"]
    with subprocess.Popen(["timeout", str(PATIENCE), *command], stderr=subprocess.PIPE, text=True) as replay:
        report = replay.stderr.readline()
        replay.terminate()
    assert f"the app seems to hang, at event {number}," in report


def test_a_crash_that_does_not_come_again_is_not_called_mended(binaries, tmp_path):
    recording, _ = recording_of("hello", binaries, tmp_path, signal.SIGILL)
    assert "or lies in a driver or an effect" in run(binaries / "TestRig", "--replay", recording)


def test_a_recording_that_nothing_reads_never_holds_up_the_loop(start, pty, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    stalled = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    app = start("counter", flags=["--record", tmp_path / "pipe"])
    pty.peer.exchange(b"inc\n" * 100_000, lambda got: got.endswith(b"count 100000\n"))
    stop(app)
    assert "the end of the recording is missing" in app.log()
    os.close(stalled)


def test_an_app_that_is_not_codable_is_told_what_to_add(binaries, tmp_path):
    assert "add ': Codable'" in run(binaries / "levels", "--record", tmp_path / "r.jsonl", status=1)
    assert not (tmp_path / "r.jsonl").exists()
    # This is how `sprocket package` asks.
    (tmp_path / "wiring.toml").write_text("format = 1\n")
    check = [binaries / "levels", "--check", "--board", tmp_path / "wiring.toml"]
    assert "flight recorder will be off" in run(*check, "--flight-recorder")
    assert "Codable" not in run(*check)


@pytest.mark.parametrize("filler", [b"1,", b"[],", b'{"a":1},', b"x"])
def test_a_huge_line_is_refused_within_a_gibibyte(binaries, tmp_path, filler):
    header = (ROOT / "Tests/Fixtures/recording-1.jsonl").read_bytes().split(b"\n")[0]
    body = filler * ((60 << 20) // len(filler))
    frame = b'"%s"' % body if filler == b"x" else b"[%s1]" % body
    path = tmp_path / "huge.jsonl"
    path.write_bytes(b'%s\n{"type":"snapshot","t":0,"n":0,"pins":{},"frame":%s}\n' % (header, frame))
    report = run("prlimit", f"--as={1 << 30}", binaries / "counter", "--replay", path, status=1)
    assert "huge.jsonl:2: " + ("this frame does not fit" if filler == b"x" else "this line is too large") in report
    path.unlink()


def test_a_replay_of_no_events_fails(binaries, tmp_path):
    lines = (ROOT / "Tests/Fixtures/recording-1.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "run.jsonl").write_text("".join(line for line in lines if '"type":"event"' not in line))
    report = run(binaries / "counter", "--replay", tmp_path / "run.jsonl", status=1)
    assert "the recording has no event" in report
    assert "no frame differs" not in report
