"""`make soak`: floods an app, as deployed, while its devices come and go, and checks that it leaks nothing."""

import argparse
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from allocations import Allocations
from fake_buses import FakeBuses
from helpers import ROOT, until
from mqtt import free_port
from polling import accept
from rig import TOOLS, Rig

# By the third, the bridge has logged that the broker keeps dropping it, and the log holds on to that line.
WARM_UP_OUTAGES = 3
# After those, every other outage is this long, so that the bridge is also refused.
LONG_OUTAGE_ROUNDS = 8
SECONDS_TO_A_SNAPSHOT = 11


@dataclass
class Holdings:
    heap_blocks: int
    heap_bytes: int
    # Each thread's pool of the heap is counted whole, however far it has been filled. The first has no such bounds,
    # and is left out.
    mapped_bytes: int
    descriptors: int
    # Not compared: it rises by a page whenever a queue or a pool first fills that far.
    resident_bytes: int

    def changes_since(self, warm: Self) -> list[str]:
        # malloc may give a block 16 bytes more than it gave the one that this replaces.
        margins = {"heap_blocks": 0, "heap_bytes": 4096, "mapped_bytes": 0, "descriptors": 0}
        return [name for name, margin in margins.items() if abs(getattr(self, name) - getattr(warm, name)) > margin]


class Soak:
    def __init__(self, rig: Rig) -> None:
        self.port, self.heap, self.buses = rig.port(), Allocations(rig.folder), FakeBuses(rig.folder)
        self.broker, self.unit_port = rig.broker().start(), free_port()
        self.lines = self.broker_outages = self.rounds_without_broker = 0
        board = (ROOT / "boards/wiring/cooler.toml").read_text() + (
            f'[pins.led]\npin = "virtual"\n[ports.console]\ndevice = "{self.port.link}"\n'
            f'[ports.meter]\ntcp = "127.0.0.1:{self.unit_port}"\n'
            f'[mqtt.home]\nhost = "127.0.0.1"\nport = {self.broker.port}\nid = "soak"\n'
        )
        settings = {"WORKLOAD": "soak", "FAKE_AIR_WARMS": "1"}
        service = rig.service("workloads", board, settings, self.buses.environment, self.heap.environment)
        # The log remembers the last minute's warnings, which would make the count depend on the moment.
        service.command += ["--log-level", "error"]
        self.app = rig.start(service)
        self.unit = rig.enter_context(ExitStack())
        self.start_unit()
        self.wait_until(bus=True, unit=True, broker=True)

    def start_unit(self) -> None:
        with socket.create_server(("127.0.0.1", self.unit_port)) as listener, accept(listener) as connection:
            command = [str(TOOLS / "server"), str(sys.maxsize), str(connection.fileno())]
            self.unit.callback(self.unit.enter_context(subprocess.Popen(command, pass_fds=[connection.fileno()])).kill)

    def working(self) -> dict[str, bool]:
        count, *flags = map(int, self.port.ask("get").split())
        if count != self.lines:
            raise RuntimeError(f"after {self.lines} lines it says {count}")
        return dict(zip(["bus", "unit", "broker"], map(bool, flags), strict=True))

    def wait_until(self, **wanted: bool) -> None:
        until(lambda: wanted.items() <= self.working().items(), f"the app to see {wanted}")

    def send_command(self) -> None:
        """It goes from the broker to the unit, and comes back as a reading."""
        watcher, value = self.broker.watch("sprocket/soak/+"), str(10 + self.broker_outages % 20)
        watcher.wait_for("sprocket/soak/status", "online")
        watcher.publish("sprocket/soak/set-point/set", value)
        watcher.wait_for("sprocket/soak/level", value)

    def flood(self, lines: int) -> None:
        self.port.client("flood", lines)
        self.lines += lines

    def take_broker_away(self) -> None:
        """The bridge pauses for up to 30 s before it tries again, so the broker goes only when that has connected."""
        if not self.working()["broker"]:
            return
        self.send_command()
        self.broker.stop()
        self.wait_until(broker=False)
        self.broker_outages += 1
        is_long = self.broker_outages > WARM_UP_OUTAGES and self.broker_outages % 2 == 0
        self.rounds_without_broker = LONG_OUTAGE_ROUNDS if is_long else 0

    def bring_broker_back(self) -> None:
        if self.broker.process.poll() is not None:
            self.broker.start()

    def round(self, lines: int) -> None:
        """Half of the lines come while the bus and the unit are away."""
        self.flood(lines // 2)
        self.take_broker_away()
        self.rounds_without_broker -= 1
        if self.rounds_without_broker < 0:
            self.bring_broker_back()
        self.unit.close()
        (self.buses.root / "dev/i2c-7").unlink()
        self.wait_until(bus=False, unit=False)
        self.flood(lines // 2)
        self.port.unplug()
        self.port.plug()
        self.buses.write("dev/i2c-7", "")
        self.start_unit()
        self.wait_until(bus=True, unit=True)

    def mapped_bytes(self) -> int:
        lines = (self.app.proc / "maps").read_text().splitlines()
        spans = [line.split()[0].split("-") for line in lines if not line.endswith(("[heap]", "[stack]"))]
        return sum(int(end, 16) - int(start, 16) for start, end in spans)

    def holdings(self) -> Holdings:
        """With every device back. The app is never idle, so each is the least that is seen in two seconds."""
        self.bring_broker_back()
        self.wait_until(bus=True, unit=True, broker=True)
        # The recorder holds its last snapshot, which until then may be of a frame in a flood or an outage.
        time.sleep(SECONDS_TO_A_SNAPSHOT)
        samples = []
        for _ in range(200):
            time.sleep(0.01)
            heap = self.heap.blocks_in_use(), self.heap.bytes_in_use()
            samples.append((*heap, self.mapped_bytes(), self.app.descriptors(), self.app.bytes_of("VmRSS")))
        return Holdings(*map(min, zip(*samples, strict=True)))


def soak(rounds: int, lines: int) -> tuple[Holdings, Holdings]:
    """Returns what the app holds after a warm-up, and after that many rounds of that many lines."""
    with Rig() as rig:
        run = Soak(rig)
        while run.broker_outages < WARM_UP_OUTAGES:
            run.round(lines)
        warm = run.holdings()
        print(f"after warm-up: {warm}", flush=True)
        for _ in range(rounds):
            run.round(lines)
        end, outages = run.holdings(), run.broker_outages - WARM_UP_OUTAGES
        print(f"after {rounds * lines:,} more lines and {rounds} outages, {outages} of the broker too: {end}")
        if "record" in run.app.log() or not run.app.bytes_in_tmpfs():
            raise RuntimeError(f"the recorder is not running:\n{run.app.log()}")
        return warm, end


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, help="how often the port, the bus and the unit go away")
    parser.add_argument("--lines", type=int, default=2_000_000, help="in each round")
    arguments = parser.parse_args()
    warm, end = soak(arguments.rounds, arguments.lines)
    if changes := end.changes_since(warm):
        sys.exit(f"not as after warm-up: {', '.join(changes)}")


if __name__ == "__main__":
    main()
