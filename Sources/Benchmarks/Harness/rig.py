"""The programs under measurement, and the ptys that they talk on."""

import os
import subprocess
import time
import tty
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

ROOT = Path(__file__).resolve().parents[3]
RELEASE = ROOT / os.environ.get("SWIFTPM_BUILD_DIR", ".build") / "release"
TOOLS = RELEASE.parent / "benchmarks"
COUNTER_PINS = ("up", "down", "led", "beat")

Word = str | int | Path
Environment = dict[str, str]


def run(*command: Word, environment: Environment | None = None, descriptors: Sequence[int] = ()) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, env=os.environ | (environment or {}), pass_fds=descriptors, capture_output=True)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(words)} exited with {done.returncode}:\n{done.stderr.decode()}")
    return done.stdout.decode()


class Port:
    """A pty behind a link, so that it can be unplugged and come back."""

    def __init__(self, link: Path) -> None:
        self.link = link
        self.plug()

    def plug(self) -> None:
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.link.symlink_to(os.ttyname(self.slave))

    def unplug(self) -> None:
        self.link.unlink()
        os.close(self.master)
        os.close(self.slave)

    def client(self, mode: str, count: int) -> list[int]:
        return [
            int(line) for line in run(TOOLS / "client", mode, count, self.master, descriptors=[self.master]).split()
        ]


class Process:
    def __init__(self, command: Sequence[Word], log: Path, environment: Environment) -> None:
        self.log = log
        with log.open("w") as file:
            self.process = subprocess.Popen(list(map(str, command)), stderr=file, env=os.environ | environment)
        self.proc = Path(f"/proc/{self.process.pid}")

    def wait_for(self, text: str, count: int = 1) -> None:
        deadline = time.monotonic() + 120
        while self.log.read_text().count(text) < count:
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{text!r} never came:\n{self.log.read_text()}")
            time.sleep(0.005)

    def kibibytes(self, field: str) -> int:
        lines = (self.proc / "status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


class Rig(ExitStack):
    """A scratch folder, and the ports and processes of one measurement, which end with it."""

    def __enter__(self) -> Self:
        TOOLS.mkdir(exist_ok=True)
        run("make", "-C", ROOT, "-f", "Sources/Benchmarks/Makefile", f"OUT={TOOLS}")
        self.folder = Path(self.enter_context(TemporaryDirectory()))
        # A flight recording belongs in memory, as it is in a service.
        memory = self.enter_context(TemporaryDirectory(dir="/dev/shm"))
        self.environment = {"XDG_RUNTIME_DIR": memory, "STATE_DIRECTORY": str(self.folder)}
        self.files = 0
        return self

    def new_path(self) -> Path:
        self.files += 1
        return self.folder / str(self.files)

    def port(self) -> Port:
        port = Port(self.new_path())
        self.callback(port.unplug)
        return port

    def wiring(self, pins: Sequence[str] = (), **ports: Port) -> list[Word]:
        tables = [f'[pins.{name}]\npin = "virtual"\n' for name in pins]
        tables += [f'[ports.{name}]\ndevice = "{port.link}"\n' for name, port in ports.items()]
        path = self.new_path()
        path.write_text("format = 1\n" + "".join(tables))
        return ["--board", path]

    def start(self, *command: Word, environment: Environment | None = None, ports: int = 1) -> Process:
        process = Process(command, self.new_path(), self.environment | (environment or {}))
        self.callback(process.stop)
        process.wait_for("opened", ports)
        return process

    def counter(self, port: Port) -> list[Word]:
        return [RELEASE / "counter", *self.wiring(COUNTER_PINS, console=port)]
