"""`counter` with pyserial and libgpiod's bindings. Usage: counter.py DEVICE [CHIP], as for the C baselines."""

import os
import select
import sys
import time
from collections.abc import Callable
from functools import partial

import gpiod
import serial

LED, BEAT = 2, 3


class Pins:
    """The lines of a chip, through whichever version of the bindings is installed."""

    def __init__(self, path: str) -> None:
        self.presses: dict[int, Callable[[], int]] = {}
        self.write: Callable[[int, bool], None]
        if hasattr(gpiod, "request_lines"):
            self.open_version_2(path)
        else:
            self.open_version_1(path)

    def open_version_1(self, path: str) -> None:
        self.chip = gpiod.Chip(path)
        lines = [self.chip.get_line(offset) for offset in range(4)]
        for offset, line in enumerate(lines):
            line.request("baseline", gpiod.LINE_REQ_EV_BOTH_EDGES if offset < LED else gpiod.LINE_REQ_DIR_OUT)

        def count(offset: int, step: int) -> int:
            return sum(step for e in lines[offset].event_read_multiple() if e.type == gpiod.LineEvent.RISING_EDGE)

        self.presses = {lines[offset].event_get_fd(): partial(count, offset, 1 - 2 * offset) for offset in (0, 1)}
        self.write = lambda offset, is_on: lines[offset].set_value(is_on)

    def open_version_2(self, path: str) -> None:
        edges = gpiod.LineSettings(edge_detection=gpiod.line.Edge.BOTH)
        output = gpiod.LineSettings(direction=gpiod.line.Direction.OUTPUT)
        lines = gpiod.request_lines(path, {(0, 1): edges, (LED, BEAT): output}, "baseline")

        def count() -> int:
            return sum(1 - 2 * e.line_offset for e in lines.read_edge_events() if e.event_type == e.Type.RISING_EDGE)

        self.presses = {lines.fd: count}
        self.write = lambda offset, is_on: lines.set_value(offset, gpiod.line.Value(is_on))


class Counter:
    def __init__(self, pins: Pins | None) -> None:
        self.pins = pins
        self.count = 0
        self.period = self.next_beat = 0.0
        self.is_beat_on = False

    def add(self, step: int) -> bytes:
        self.count += step
        if self.pins and step:
            self.pins.write(LED, bool(self.count & 1))
        return b"count %d\n" % self.count

    def set_beat(self, is_on: bool) -> None:
        self.is_beat_on = is_on
        if self.pins:
            self.pins.write(BEAT, is_on)

    def obey(self, line: bytes) -> bytes:
        line = line.removesuffix(b"\r")
        if line == b"inc":
            return self.add(1)
        if line in (b"dec", b"get"):
            return self.add(-(line == b"dec"))
        if not (line.startswith(b"blink ") and line[6:].isdigit() and len(line) < 26):
            return b"error\n" if line else b""
        self.period = int(line[6:]) / 1000
        self.next_beat = time.monotonic() + self.period
        if not self.period:
            self.set_beat(False)
        return b"ok\n"


def main() -> None:
    port = serial.Serial(sys.argv[1], 115200, timeout=0)
    pins = Pins(sys.argv[2]) if sys.argv[2:] else None
    counter, poller, partial_line = Counter(pins), select.epoll(), b""
    for descriptor in [port.fd, *(pins.presses if pins else [])]:
        poller.register(descriptor, select.EPOLLIN)
    os.write(2, b"opened\n")
    while True:
        for descriptor, _ in poller.poll(max(counter.next_beat - time.monotonic(), 0) if counter.period else -1):
            if pins and descriptor != port.fd:
                steps = pins.presses[descriptor]()
                port.write(b"".join(counter.add(1 if steps > 0 else -1) for _ in range(abs(steps))))
            else:
                *lines, partial_line = (partial_line + port.read(4096)).split(b"\n")
                port.write(b"".join(map(counter.obey, lines)))
                partial_line = partial_line[:4098]
        if counter.period and time.monotonic() >= counter.next_beat:
            counter.next_beat += counter.period
            counter.set_beat(not counter.is_beat_on)


main()
