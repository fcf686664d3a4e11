"""The programs under measurement, and the ptys that they talk on."""

import ctypes
import json
import os
import resource
import subprocess
import time
import tty
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from helpers import BINARIES, ROOT, Environment, Word, until
from mqtt import Broker
from processes import Pty, Running
from unit import Service

TOOLS = ROOT / ".build/benchmarks"
BASELINES = ROOT / "Sources/Benchmarks/Baselines"
# Naming one that is already built saves building it again for each experiment.
SPROCKET = os.environ.get("SPROCKET_TOOL", BINARIES / "sprocket")


def run(*command: Word | int, environment: Environment | None = None, descriptors: Sequence[int] = ()) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, env=os.environ | (environment or {}), pass_fds=descriptors, capture_output=True)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(words)} exited with {done.returncode}:\n{done.stderr.decode()}")
    return done.stdout.decode()


def processor_seconds(*command: Word, environment: Environment | None = None) -> float:
    """Runs a program to its end."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*command, environment=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@cache
def build_tools() -> None:
    TOOLS.mkdir(parents=True, exist_ok=True)
    run("make", "-C", ROOT, "-f", "Sources/Benchmarks/Makefile", f"OUT={TOOLS}")


def merged(*environments: Environment) -> Environment:
    """Each keeps the library that it preloads."""
    libraries = " ".join(each["LD_PRELOAD"] for each in environments if each.get("LD_PRELOAD"))
    return {name: value for each in environments for name, value in each.items()} | {"LD_PRELOAD": libraries}


class Port(Pty):
    """It holds both ends open, so that what is sent before the app has opened its end waits there."""

    def plug(self) -> None:
        super().plug()
        assert self.peer
        self.master, self.slave = self.peer.descriptor, os.open(self.link, os.O_RDWR | os.O_NOCTTY)
        tty.setraw(self.slave)

    def unplug(self) -> None:
        if self.peer:
            os.close(self.slave)
        super().unplug()

    def ask(self, line: str) -> str:
        assert self.peer
        return self.peer.ask(line)

    def client(self, mode: str, count: int) -> list[int]:
        return list(map(int, run(TOOLS / "client", mode, count, self.master, descriptors=[self.master]).split()))


class Process(Running):
    def bytes_of(self, field: str) -> int:
        return 1024 * int(self.field(field))

    def memory(self) -> int:
        return self.bytes_of("VmRSS")

    def processor_nanoseconds(self) -> int:
        """Of all its threads, in the kernel too."""
        clock = ctypes.c_int()
        if error := ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock)):
            raise OSError(error, f"the process has ended:\n{self.log()}")
        return time.clock_gettime_ns(clock.value)

    def settle(self) -> None:
        """Waits until every thread is asleep."""
        self.wakes()

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


class App(Process):
    """A Sprocket app, run as its service."""

    def __init__(self, service: Service, log_path: Path) -> None:
        super().__init__(service.command, log_path, service.environment)
        self.service = service

    def wait_until_ready(self) -> None:
        socket = self.service.runtime / "socket"
        until(lambda: self.service.is_ready and socket.exists() or self.process.poll() is not None, "the app to start")
        if self.process.poll() is not None or "recorder is off" in self.log():
            raise RuntimeError(f"the app is not running as its unit says:\n{self.log()}")

    def status(self) -> Any:
        return json.loads(run(SPROCKET, "status", self.service.runtime / "socket", "--json"))

    def check_all_was_recorded(self) -> None:
        if missed := self.status()["unrecordedEvents"]:
            raise RuntimeError(f"the recorder left out {missed} events, so it did less than its work")

    def bytes_in_tmpfs(self) -> int:
        total = 0
        for path in self.service.runtime.rglob("*"):
            # The recorder may replace one meanwhile.
            with suppress(FileNotFoundError):
                total += 512 * path.stat().st_blocks
        return total

    def memory(self) -> int:
        """What is resident, and whatever else its files in tmpfs take."""
        self.settle()
        resident, mapped, is_its_file = 0, 0, False
        for line in (self.proc / "smaps").read_text().splitlines():
            name, *rest = line.split()
            if not name.endswith(":"):
                is_its_file = rest[-1].startswith(f"{self.service.runtime}/")
            elif name == "Rss:":
                resident += 1024 * int(rest[0])
                mapped += 1024 * int(rest[0]) * is_its_file
        return resident + max(self.bytes_in_tmpfs() - mapped, 0)


class Rig(ExitStack):
    """A scratch folder, and the ports and processes of one measurement, which end with it."""

    def __enter__(self) -> Self:
        build_tools()
        self.folder = Path(self.enter_context(TemporaryDirectory()))
        self.files = 0
        return self

    def new_path(self) -> Path:
        self.files += 1
        return self.folder / str(self.files)

    def new_folder(self) -> Path:
        folder = self.new_path()
        folder.mkdir()
        return folder

    def port(self) -> Port:
        port = Port(self.new_path())
        port.plug()
        self.callback(port.unplug)
        return port

    def broker(self) -> Broker:
        """One that is yet to be started."""
        broker = Broker(self.new_folder())
        self.callback(broker.stop)
        return broker

    def service(self, program: str, wiring: str, *environments: Environment, records: bool = True) -> Service:
        """The service that `sprocket unit` writes for a program. Without `records`, it is given --no-recorder."""
        binary, board = BINARIES / program, self.new_folder() / "wiring.toml"
        board.write_text(wiring)
        flags = [] if records else ["--no-recorder"]
        environment = merged(*environments)
        unit = run(SPROCKET, "unit", "measured", "--app", binary, "--board", board, *flags, environment=environment)
        service = self.enter_context(Service(unit, binary, board))
        service.environment |= environment
        return service

    def counter(self, port: Port, *environments: Environment, records: bool = True) -> Service:
        pins = ("up", "down", "led", "beat")
        return self.service("counter", wiring(pins, console=port), *environments, records=records)

    def installed(self, service: Service, has_booted: bool = True) -> Service:
        """Gives it a copy of its program as a package has it, which is out of the page cache if the board `has_booted`.

        Linux maps cached pages around each one that a program touches, and more of them in a newly written file.
        Without this, the resident memory would vary by 2 MB with what was last done to the program's file.
        """
        # Not in the scratch folder, which may itself be in memory.
        copy = Path(self.enter_context(TemporaryDirectory(dir=TOOLS))) / Path(service.command[0]).name
        run("strip", "--strip-debug", "-o", copy, service.command[0])
        if has_booted:
            with copy.open("rb") as file:
                os.fsync(file.fileno())
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        service.command[0] = copy
        return service

    def start(self, service: Service) -> App:
        app = App(service, self.new_path())
        self.callback(app.stop)
        app.wait_until_ready()
        return app

    def start_baseline(self, *command: Word, environment: Environment | None = None) -> Process:
        process = Process(command, self.new_path(), environment or {})
        self.callback(process.stop)
        process.wait_for("opened")
        return process


def wiring(pins: Sequence[str] = (), **ports: Port) -> str:
    tables = [f'[pins.{name}]\npin = "virtual"\n' for name in pins]
    tables += [f'[ports.{name}]\ndevice = "{port.link}"\n' for name, port in ports.items()]
    return "format = 1\n" + "".join(tables)
