"""What can be counted, and so is the same on every run. Each figure is the difference between a long run and a short
one, or between two moments of one, which leaves out the start and the warm-up."""

import os
import re
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from rig import RELEASE, ROOT, TOOLS, Environment, Rig, Word, run

sys.path.append(str(ROOT / "Tests/Support"))
from allocations import Allocations as Allocations  # noqa: E402
from fake_buses import FakeBuses  # noqa: E402


def each(total: Callable[[int], int], count: int) -> float:
    return (total(2 * count) - total(count)) / count


def callgrind(rig: Rig, program: Word) -> tuple[list[Word], Environment, Path]:
    # Valgrind 3.19 cannot read Swift's debugging information.
    stripped, profile = rig.new_path(), rig.new_path()
    run("objcopy", "--strip-debug", program, stripped)
    command: list[Word] = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}", stripped]
    return command, {"LD_PRELOAD": str(TOOLS / "valgrind.so")}, profile


def total_of(profile: Path) -> int:
    return int(re.findall(r"^summary: (\d+)", profile.read_text(), re.MULTILINE)[0])


def run_workload(rig: Rig, command: list[Word], environment: Environment, name: str, size: int, events: int) -> str:
    settings = {"WORKLOAD": name, "SIZE": str(size), "EVENTS": str(events)}
    flags = rig.wiring("abc") if name == "outputs" else []
    return run(*command, *flags, environment=rig.environment | environment | settings)


@cache
def instructions(name: str, size: int = 0, events: int = 20_000) -> float:
    """For each event of a workload."""
    with Rig() as rig:
        command, environment, profile = callgrind(rig, RELEASE / "workloads")

        def total(count: int) -> int:
            renders = run_workload(rig, command, environment, name, size, count).split()
            if name.startswith(("wires", "scoped")) and renders != [str(count + 1)] * 2 + ["1"] * (size + 1):
                raise RuntimeError(f"{name} did not render what it should have: {renders}")
            return total_of(profile)

        return each(total, events)


def instructions_for_a_quiet_wire(wires: int) -> float:
    # The start varies by some thousands of instructions, which this many renders make negligible.
    events = max(4000, 256_000 // wires)
    return (instructions("wires", wires, events) - instructions("wires", 0, events)) / wires


def instructions_for_a_line(ports: int | None = None) -> float:
    """For each of a flood of lines to `counter`, or to one of the `ports` workload's ports."""

    def total(count: int) -> int:
        with Rig() as rig:
            command, environment, profile = callgrind(rig, RELEASE / ("workloads" if ports else "counter"))
            ptys = [rig.port() for _ in range(ports or 1)]
            flags = (
                rig.wiring((), **{f"p{n}": pty for n, pty in enumerate(ptys)}) if ports else rig.counter(ptys[0])[1:]
            )
            environment |= {"WORKLOAD": "ports", "SIZE": str(ports)}
            app = rig.start(*command, *flags, environment=environment, ports=len(ptys))
            ptys[0].client("flood", count)
            app.stop()
            return total_of(profile)

    return each(total, 20_000)


def allocations(name: str, size: int = 0, events: int = 20_000) -> int:
    """On the loop's thread, in that many events after as many of warm-up."""
    with Rig() as rig:
        counter = Allocations(rig.folder)
        output = run_workload(rig, [RELEASE / "workloads"], counter.environment, name, size, events)
        [(warm, end)] = re.findall(r"^allocations (\d+) (\d+)", output, re.MULTILINE)
        if counter.on_the_loop() <= int(end):
            raise RuntimeError("the stop allocates, and that was not counted")
        return int(end) - int(warm)


def allocations_for_lines_and_ticks() -> int:
    """In `counter`, for 100,000 lines and some 200 ticks."""
    with Rig() as rig:
        counter, port = Allocations(rig.folder), rig.port()
        rig.start(*rig.counter(port), environment=counter.environment)
        os.write(port.master, b"blink 1\n")
        os.read(port.master, 3)
        totals = []
        for lines in (1000, 100_000):
            port.client("flood", lines)
            time.sleep(0.2)
            totals.append(counter.in_all())
        return totals[1] - totals[0]


def allocations_for_readings() -> int:
    """On all threads, while a sensor on each sort of bus is read at least 100 times and three loads follow."""
    with Rig() as rig:
        counter, buses = Allocations(rig.folder), FakeBuses(rig.folder)
        environment = counter.environment | buses.environment | {"WORKLOAD": "parts"}
        environment["LD_PRELOAD"] += " " + counter.environment["LD_PRELOAD"]
        app = rig.start(RELEASE / "workloads", "--board", buses.wiring, environment=environment, ports=0)
        totals = []
        for writes in (150, 250, 350):
            deadline = time.monotonic() + 120
            while len(buses.lines("dev/spidev3.1")) < writes:
                if time.monotonic() > deadline:
                    raise RuntimeError(f"the readings stopped:\n{app.log.read_text()}")
                time.sleep(0.02)
            totals.append(counter.in_all())
        # A host that stands still for seconds makes a transfer overdue, and the warning about that allocates.
        return min(totals[1] - totals[0], totals[2] - totals[1])


def system_calls_for_a_round_trip() -> float:
    def total(count: int) -> int:
        with Rig() as rig:
            port, table = rig.port(), rig.new_path()
            app = rig.start("strace", "-D", "-f", "-c", "-o", table, *rig.counter(port))
            port.client("trips", count)
            app.stop()
            # The tracer is a process of its own, and writes a moment later.
            for _ in range(1000):
                time.sleep(0 if "total" in table.read_text() else 0.01)
            return int(table.read_text().splitlines()[-1].split()[3])

    return each(total, 2000)
