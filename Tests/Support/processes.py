"""An app as a real process, and the pty that stands for its port."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from helpers import PATIENCE, Peer, until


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

    def ticks(self, folder=None):
        """Its processor time, in hundredths of a second."""
        return sum(map(int, ((folder or self.proc) / "stat").read_text().rpartition(")")[2].split()[11:13]))

    def ticks_by_thread(self):
        """The same for each thread, but for those that end meanwhile."""
        found = {}
        for task in (self.proc / "task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                found[task.name] = self.ticks(task)
        return found

    def wakes(self, names=("voluntary_ctxt_switches", "nonvoluntary_ctxt_switches")):
        """How often each thread has been switched out, once all of them are asleep."""
        tasks = list((self.proc / "task").iterdir())
        until(lambda: all(self.field("State", task) in "SZ" for task in tasks), "the process to sleep")
        return {task.name: sum(int(self.field(name, task)) for name in names) for task in tasks}
