"""An app as a real process, and the pty that stands for its port."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from helpers import PATIENCE, Environment, Peer, Word, until


class Pty:
    """A pty that is reached through a link, so that it can be unplugged and come back as another."""

    def __init__(self, link: Path) -> None:
        self.link = link
        self.peer: Peer | None = None

    def plug(self) -> None:
        master, slave = os.openpty()
        self.link.symlink_to(os.ttyname(slave))
        os.close(slave)
        self.peer = Peer(master)

    def unplug(self) -> None:
        if self.peer:
            self.link.unlink()
            os.close(self.peer.descriptor)
        self.peer = None


class Running:
    def __init__(self, command: Sequence[Word], log_path: Path, environment: Environment) -> None:
        self.log_path = log_path
        with log_path.open("w") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log, env=os.environ | environment)
        self.proc = Path(f"/proc/{self.process.pid}")

    def log(self) -> str:
        return self.log_path.read_text()

    def wait_for(self, text: str, count: int = 1) -> None:
        until(lambda: self.log().count(text) >= count or self.process.poll() is not None, f"{text!r} in the log")
        assert self.log().count(text) >= count, self.log()

    def wait(self) -> int:
        return self.process.wait(PATIENCE)

    def field(self, name: str, folder: Path | None = None) -> str:
        lines = ((folder or self.proc) / "status").read_text().splitlines()
        return next(line.split()[1] for line in lines if line.startswith(name + ":"))

    def descriptors(self) -> int:
        return len(os.listdir(self.proc / "fd"))

    def ticks(self, folder: Path | None = None) -> int:
        """Its processor time, in hundredths of a second."""
        return sum(map(int, ((folder or self.proc) / "stat").read_text().rpartition(")")[2].split()[11:13]))

    def ticks_by_thread(self) -> dict[str, int]:
        """The same for each thread, but for those that end meanwhile."""
        found = {}
        for task in (self.proc / "task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                found[task.name] = self.ticks(task)
        return found

    def wakes(self, names: Sequence[str] = ("voluntary_ctxt_switches", "nonvoluntary_ctxt_switches")) -> dict[str, int]:
        """How often each thread has been switched out, once all of them are asleep."""
        tasks = list((self.proc / "task").iterdir())
        until(lambda: all(self.field("State", task) in "SZ" for task in tasks), "the process to sleep")
        return {task.name: sum(int(self.field(name, task)) for name in names) for task in tasks}
