"""Starts the release builds as real processes, with virtual pins and a pty for a port."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from allocations import Allocations
from helpers import BINARIES, PATIENCE, PINS, Peer, until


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


class Pty:
    """A pty that is reached through a link, so that it can be unplugged and come back as another."""

    def __init__(self, link):
        self.link = link
        self.peer = None

    def plug(self):
        master, slave = os.openpty()
        self.link.symlink_to(os.ttyname(slave))
        os.close(slave)
        self.peer = Peer(master)

    def unplug(self):
        if self.peer:
            self.link.unlink()
            os.close(self.peer.descriptor)
        self.peer = None


class Running:
    def __init__(self, command, log_path, environment):
        self.log_path = log_path
        with log_path.open("w") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log, env=os.environ | environment)
        self.proc = Path(f"/proc/{self.process.pid}")

    def log(self):
        return self.log_path.read_text()

    def wait_for(self, text, count=1):
        until(lambda: self.log().count(text) >= count or self.process.poll() is not None, f"{text!r} in the log")
        assert self.log().count(text) >= count, self.log()

    def wait(self):
        return self.process.wait(PATIENCE)

    def field(self, name, folder=None):
        lines = ((folder or self.proc) / "status").read_text().splitlines()
        return next(line.split()[1] for line in lines if line.startswith(name + ":"))

    def descriptors(self):
        return len(os.listdir(self.proc / "fd"))

    def wakes(self):
        """How often each thread has been switched out, once all of them are asleep."""
        tasks = list((self.proc / "task").iterdir())
        until(lambda: all(self.field("State", task) in "SZ" for task in tasks), "the process to sleep")
        names = ["voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"]
        return {task.name: sum(int(self.field(name, task)) for name in names) for task in tasks}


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
