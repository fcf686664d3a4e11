"""What the process tests and the lab tests share."""

import os
import select
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[2]
BINARIES = ROOT / os.environ.get("SWIFTPM_BUILD_DIR", ".build") / "release"
PINS = {
    "counter": ["up", "down", "led", "beat"],
    "TestRig": ["sensor", "pump", "relay", "brake", "forward", "reverse", "lamp"],
}
# Only a failing test ever waits this long.
PATIENCE = int(os.environ.get("TEST_PATIENCE", "60"))

Word = str | Path
Environment = dict[str, str]
Result = TypeVar("Result")


def until(condition: Callable[[], Result], what: str) -> Result:
    """Polls for something that another process does, and returns it."""
    deadline = time.monotonic() + PATIENCE
    while True:
        asked = time.monotonic()
        if result := condition():
            return result
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        # A guest has one processor, and asking must not take it from what is being waited for.
        time.sleep(min(max(0.02, 2 * (time.monotonic() - asked)), 1))


def compiler_flags(build: Path) -> list[Word]:
    """What swiftc needs to import Sprocket from the folder of a build."""
    maps = [*build.glob("C[A-Z]*.build/module.modulemap"), *ROOT.glob("CShims/*/module.modulemap")]
    flags = [word for path in maps for word in ["-Xcc", f"-fmodule-map-file={path}"]]
    return [*flags, "-Xcc", f"-I{ROOT}/CShims/CGPIO/include", "-I", build / "Modules", "-swift-version", "6"]


def with_stand_ins(folder: Path, scripts: dict[str, str]) -> Environment:
    """An environment in which these bash scripts take the place of the programs that they are named after."""
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/bash -e\n{script}\n")
        (folder / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}


class Peer:
    """The far end of a serial port."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.pending = b""
        os.set_blocking(descriptor, False)

    def exchange(self, data: bytes, is_done: Callable[[bytearray], bool], chunk: int = 65536) -> bytes:
        """Writes and reads at once, so that neither side can block the other."""
        rest, received = memoryview(data), bytearray(self.pending)
        self.pending = b""
        while rest or not is_done(received):
            writing = [self.descriptor] if rest else []
            readable, writable, _ = select.select([self.descriptor], writing, [], PATIENCE)
            assert readable or writable, f"no answer after {bytes(received[-200:])!r}"
            if writable:
                rest = rest[os.write(self.descriptor, rest[:65536]) :]
            if readable:
                received += os.read(self.descriptor, chunk)
        return bytes(received)

    def send(self, data: bytes) -> None:
        self.pending = self.exchange(data, lambda _: True)

    def line(self) -> str:
        line, _, self.pending = self.exchange(b"", lambda received: b"\n" in received).partition(b"\n")
        return line.decode()

    def ask(self, text: str) -> str:
        self.send(text.encode() + b"\n")
        return self.line()

    def do(self, command: str) -> None:
        """Gives TestRig a command."""
        assert self.ask(command) == f"done {command}"
