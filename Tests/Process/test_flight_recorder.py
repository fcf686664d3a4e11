"""What the flight recorder keeps, and what is saved after each kind of ending, with real processes."""

import json
import shutil
import signal
import subprocess

import pytest
from helpers import PATIENCE, ROOT, until

MIB = 1 << 20


def run(*command, status=0):
    done = subprocess.run(command, capture_output=True, text=True, timeout=5 * PATIENCE)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def kill(app):
    app.process.kill()
    app.wait()


def entries_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def events_of(path):
    return [entry for entry in entries_of(path) if entry["type"] == "event"]


def lines_of(path):
    return [event.get("event", {}).get("console", {}).get("received") for event in events_of(path)]


def room_of(folder):
    return sum(file.stat().st_blocks * 512 for file in (folder / "flight").iterdir())


@pytest.fixture
def crashes(tmp_path):
    return tmp_path / "state/crashes"


@pytest.fixture
def fly(start, crashes):
    def fly(app, settings="", environment=None, flags=(), **options):
        environment = {"STATE_DIRECTORY": str(crashes.parent)} | (environment or {})
        options.setdefault("waits_for", "status connected" if app == "TestRig" else "opened")
        table = f"[app]\n{settings}" if settings else ""
        return start(app, table, environment, flags=["--flight-recorder", *flags], **options)

    return fly


@pytest.fixture
def save(fly, crashes):
    """Outside a service, it is the next start that saves what a crash left. Gives the file and that start's log."""

    def save(app):
        next_run = fly(app)
        next_run.process.terminate()
        assert next_run.wait() == 0
        return max(crashes.iterdir()), next_run.log()

    return save


@pytest.mark.parametrize(("command", "ending"), [("index 3", {"signal": 4}), ("exit 3", {"status": 3})])
def test_it_is_capped_and_keeps_the_event_that_ended_the_run(binaries, fly, save, pty, run_folder, command, ending):
    app = fly("TestRig")
    for number in range(1500):
        pty.peer.do(f"duty {number % 2} {'x' * 3000}")
    assert room_of(run_folder / "TestRig") < 5 * MIB
    pty.peer.send(f"{command}\n".encode())
    assert app.wait() != 0
    saved, _ = save("TestRig")
    assert not (run_folder / "TestRig").exists()

    assert 4 * MIB < saved.stat().st_size < 11 * MIB
    assert saved.stat().st_mode & 0o077 == 0
    assert ending.items() <= entries_of(saved)[-1].items()
    cause = events_of(saved)[lines_of(saved).index(command)]
    if "signal" in ending:
        report = run(binaries / "TestRig", "--replay", saved, status=-signal.SIGILL)
        assert f"the app trapped, at event {cause['n']}," in report
    else:
        assert "stopped with status 3" in run(binaries / "TestRig", "--replay", saved)


def test_a_killed_run_keeps_its_last_event_and_a_changed_reducer_is_caught(binaries, fly, save, pty):
    app = fly("counter")
    for line in ["inc", "inc", "inc", "dec", "get"]:
        pty.peer.ask(line)
    kill(app)
    saved, _ = save("counter")
    assert lines_of(saved)[-5:] == ["inc", "inc", "inc", "dec", "get"]
    report = run(binaries / "counter", "--replay", saved)
    assert "no frame differs" in report
    assert "no 'end' line" in report
    assert "could not be checked" not in report
    assert "count: recorded 2, now 0" in run(binaries / "ChangedCounter", "--replay", saved, status=1)
    assert "$var wire 1" in run(binaries / "sprocket", "export", saved)


# The most that Sprocket 0.1.0 held of short lines, in 8 MiB of JSON, and what it was sure to hold of long ones, in 4.
@pytest.mark.parametrize(
    ("line", "at_once", "count", "held"),
    [(b"inc\n", 1, 29_000, 23_622), (b"inc\n", 1000, 170_000, 36_500), (b"x" * 3000 + b"\n", 1, 1600, 666)],
    ids=["round trips", "a flood", "long lines"],
)
def test_it_holds_as_many_events_as_it_did(binaries, fly, save, pty, run_folder, line, at_once, count, held):
    app = fly("counter")
    for _ in range(count // at_once):
        pty.peer.exchange(line * at_once, lambda got: got.count(b"\n") == at_once)
    assert room_of(run_folder / "counter") < 5 * MIB
    kill(app)
    saved, _ = save("counter")
    numbers = [event["n"] for event in events_of(saved)]
    assert numbers[0] > 1, "the room was never full"
    assert len(numbers) >= held
    assert numbers == list(range(numbers[0], count + 2))
    assert f"{len(numbers)} events replayed, and no frame differs" in run(binaries / "counter", "--replay", saved)


def test_events_allocate_nothing_on_any_thread(fly, pty, allocations):
    fly("counter", environment=allocations.environment)
    assert pty.peer.ask("blink 1") == "ok"

    def after(lines):
        for _ in range(lines):
            pty.peer.ask("inc")
        return allocations.in_all()

    totals = [after(500) for _ in range(4)]
    assert totals[0] > 0, "the counter is not counting"
    # A frame is kept every 10 s, which may fall into one of the stretches.
    assert min(later - earlier for earlier, later in zip(totals, totals[1:], strict=False)) == 0


def test_a_trap_in_the_first_render_is_saved_and_comes_again(binaries, fly, save, tmp_path):
    whole = tmp_path / "whole.jsonl"
    assert fly("TestRig", "traps-in-first-render = true", flags=["--record", whole], waits_for="").wait() < 0
    saved, _ = save("TestRig")
    for recording in [saved, whole]:
        assert entries_of(recording)[-1]["signal"] == signal.SIGILL
        assert "the app trapped" in run(binaries / "TestRig", "--replay", recording, status=-signal.SIGILL)


@pytest.mark.parametrize("is_in_seed", [True, False])
def test_a_trap_with_three_million_numbers_in_the_frame_is_saved(binaries, fly, save, pty, is_in_seed):
    app = fly("TestRig", "series-length = 3000000" if is_in_seed else "")
    pty.peer.do("hello" if is_in_seed else "series 3000000")
    pty.peer.send(b"index 3\n")
    app.wait()
    saved, _ = save("TestRig")
    assert lines_of(saved)[-1] == "index 3"
    assert "the app trapped, at event" in run(binaries / "TestRig", "--replay", saved, status=-signal.SIGILL)


def test_a_frame_over_the_limit_is_left_out_and_the_log_says_why(binaries, fly, save, pty, run_folder):
    app = fly("TestRig", "series-length = 4100000")
    app.wait_for("the flight recorder cannot keep the frame")
    assert room_of(run_folder / "TestRig") < MIB
    pty.peer.send(b"index 3\n")
    app.wait()
    saved, log = save("TestRig")
    assert lines_of(saved)[-1] == "index 3"
    assert "the limit is 4 million" in log
    assert "the limit is 4 million" in run(binaries / "TestRig", "--replay", saved, status=1)


def test_a_large_frame_is_kept_at_most_twice(binaries, fly, save, pty, run_folder):
    app = fly("TestRig", "series-length = 500000")
    frame = len(json.dumps(list(range(500_000)), separators=(",", ":")))
    for number in range(2000):
        pty.peer.do(f"duty {number % 2} {'x' * 3000}")
        if number % 50 == 0:
            assert room_of(run_folder / "TestRig") < 5 * MIB + 2 * frame
    pty.peer.send(b"exit 3\n")
    app.wait()
    saved, _ = save("TestRig")
    assert saved.stat().st_size < 6 * MIB + frame
    assert "no frame differs" in run(binaries / "TestRig", "--replay", saved)


def test_the_crash_of_a_second_instance_is_saved_and_its_folder_goes(binaries, fly, save, run_folder, tmp_path):
    first = fly("counter")
    board = (tmp_path / "0.toml").read_text().replace(str(tmp_path / "tty"), str(tmp_path / "absent"))
    (tmp_path / "second.toml").write_text(board)
    with subprocess.Popen([binaries / "counter", "--board", tmp_path / "second.toml", "--flight-recorder"]) as second:
        until((run_folder / f"counter-{second.pid}/socket").exists, "the second instance to start")
        second.send_signal(signal.SIGABRT)
    first.process.terminate()
    assert first.wait() == 0
    saved, _ = save("counter")
    assert entries_of(saved)[-1]["signal"] == signal.SIGABRT
    assert list(run_folder.iterdir()) == []


def safe_state(program, folder, crashes, tmp_path, monkeypatch):
    """What a unit's ExecStopPost does."""
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(folder))
    monkeypatch.setenv("STATE_DIRECTORY", str(crashes.parent))
    pins = "".join(f'[pins.{name}]\npin = "virtual"\n' for name in ["up", "down", "led", "beat"])
    (tmp_path / "safe.toml").write_text(f'format = 1\n{pins}[ports.console]\ndevice = "{tmp_path}/tty"\n')
    return run(program, "--board", tmp_path / "safe.toml", "--safe-state")


def test_a_later_build_saves_the_events_and_invents_no_frames(
    binaries, fly, pty, run_folder, crashes, tmp_path, monkeypatch
):
    app = fly("counter")
    for line in ["inc", "inc", "inc", "dec"]:
        pty.peer.ask(line)
    kill(app)
    safe_state(binaries / "ChangedCounter", run_folder / "counter", crashes, tmp_path, monkeypatch)
    [saved] = crashes.iterdir()
    assert lines_of(saved)[-4:] == ["inc", "inc", "inc", "dec"]
    assert [[["count"], 0]] not in [event.get("changes") for event in events_of(saved)]
    assert "changes" not in events_of(saved)[-1]


def test_what_an_earlier_release_left_is_saved(binaries, crashes, tmp_path, monkeypatch):
    released = ROOT / "Tests/Fixtures/3493970/counter.jsonl"
    (tmp_path / "run").mkdir()
    shutil.copy(released, tmp_path / "run/flight.jsonl")
    safe_state(binaries / "counter", tmp_path / "run", crashes, tmp_path, monkeypatch)
    assert (crashes / "crash-0001.jsonl").read_bytes() == released.read_bytes()
    assert list((tmp_path / "run").iterdir()) == []


def test_the_first_format_of_the_journal_is_saved(binaries, crashes, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "Tests/Fixtures/flight-1", tmp_path / "run/flight")
    safe_state(binaries / "counter", tmp_path / "run", crashes, tmp_path, monkeypatch)
    assert [line for line in lines_of(crashes / "crash-0001.jsonl") if line] == ["inc", "blink 100", "inc", "dec"]
    assert "no frame differs" in run(binaries / "counter", "--replay", crashes / "crash-0001.jsonl")


def test_a_crash_that_a_full_archive_turns_away_is_logged(fly, save, crashes):
    crashes.mkdir(parents=True)
    for number in range(1, 9):
        (crashes / f"crash-000{number}.jsonl").touch()
    kill(fly("counter"))
    saved, log = save("counter")
    assert saved.name == "crash-0008.jsonl"
    assert "is not saved" in log
    assert "under ten minutes old" in log


def test_a_reducer_that_crashes_the_saving_costs_only_the_frames(fly, save, pty):
    app = fly("TestRig")
    pty.peer.send(b"crash-elsewhere\n")
    assert app.wait() < 0
    saved, _ = save("TestRig")
    assert "crash-elsewhere" in lines_of(saved)
