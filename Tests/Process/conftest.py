"""Starts the release builds as real processes, with virtual pins and a pty for a port."""

import itertools
import subprocess
import tempfile
from pathlib import Path

import pytest
from allocations import Allocations
from helpers import BINARIES, PINS
from mqtt import App, Authority, Broker
from processes import Pty, Running


@pytest.fixture(scope="session")
def binaries():
    assert (BINARIES / "counter").exists(), "there is no release build; run these through 'make test'"
    return BINARIES


@pytest.fixture(autouse=True)
def run_folder(monkeypatch):
    """Where the apps of one test have their sockets. Its path is short, as a socket's must be."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        for name in ["RUNTIME_DIRECTORY", "STATE_DIRECTORY", "NOTIFY_SOCKET"]:
            monkeypatch.delenv(name, raising=False)
        yield Path(folder) / "sprocket"


@pytest.fixture(scope="session")
def million_events(binaries, tmp_path_factory):
    folder = tmp_path_factory.mktemp("million")
    (folder / "script").write_text('0s send console "blink 1\\n"\n1000s end\n')
    command = [binaries / "counter", "--simulate", "--script", "script", "--record", "run.jsonl"]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    yield folder / "run.jsonl"
    (folder / "run.jsonl").unlink()


@pytest.fixture
def allocations(tmp_path):
    return Allocations(tmp_path)


@pytest.fixture
def pty(tmp_path):
    port = Pty(tmp_path / "tty")
    port.plug()
    yield port
    port.unplug()


@pytest.fixture
def start(binaries, pty, tmp_path):
    started = []

    def start(app, port_keys="", environment=None, waits_for="opened", flags=(), pin_keys=None, launcher=()):
        board = tmp_path / f"{len(started)}.toml"
        pins = "".join(f'[pins.{name}]\npin = "virtual"\n{(pin_keys or {}).get(name, "")}\n' for name in PINS[app])
        board.write_text(f'format = 1\n{pins}[ports.console]\ndevice = "{pty.link}"\n{port_keys}\n')
        command = [*launcher, binaries / app, "--board", board, *flags]
        started.append(Running(command, board.with_suffix(".log"), environment or {}))
        started[-1].wait_for(waits_for)
        return started[-1]

    yield start
    for running in started:
        running.process.kill()
        running.process.wait()


@pytest.fixture
def broker(tmp_path):
    """Not yet started."""
    broker = Broker(tmp_path)
    yield broker
    broker.stop()


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "authority")


@pytest.fixture
def launch(binaries, run_folder):
    started, numbers = [], itertools.count()

    def launch(text, **options):
        started.append(App(run_folder.parent / f"{next(numbers)}", text, **options))
        return started[-1]

    yield launch
    for app in started:
        app.process.kill()
    for app in started:
        app.process.wait()
