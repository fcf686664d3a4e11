"""What can be counted, and so is the same on every run. Each figure is the difference between a long run and a short
one, or between two moments of one, and takes in every thread."""

import re
import time
from functools import cache
from itertools import pairwise

from allocations import Allocations
from callgrind import Callgrind, Instructions, for_each
from fake_buses import FakeBuses
from helpers import Environment, until
from rig import App, Port, Rig, run, wiring
from unit import Service

BURST = 1000


def workload(rig: Rig, name: str, size: int, events: int, *environments: Environment) -> Service:
    """One of those that measure the loop alone, and so have no recorder."""
    settings = {"WORKLOAD": name, "SIZE": str(size), "EVENTS": str(events)}
    return rig.service("workloads", wiring("abc" if name == "outputs" else ""), settings, *environments, records=False)


@cache
def instructions(name: str, size: int = 0, events: int = 20_000) -> Instructions:
    """For each event of a workload."""

    def measure(count: int) -> Instructions:
        with Rig() as rig:
            callgrind = Callgrind(rig)
            service = callgrind.watching(workload(rig, name, size, count))
            renders = run(*service.command, environment=service.environment).split()
            if name.startswith(("wires", "scoped")) and renders != [str(count + 1)] * 2 + ["1"] * (size + 1):
                raise RuntimeError(f"{name} did not render what it should have: {renders}")
            return callgrind.result()

    return for_each(measure, events)


def instructions_for_a_quiet_wire(wires: int) -> Instructions:
    # The start varies by some thousands of instructions, which this many renders make negligible.
    events = max(4000, 256_000 // wires)
    return instructions("wires", wires, events).beyond(instructions("wires", 0, events), among=wires)


def send_bursts(app: App, port: Port, lines: int, mode: str = "flood") -> None:
    """The app may finish each before the next, so that its recorder has no reason to leave anything out."""
    for _ in range(lines // BURST):
        port.client(mode, BURST)
        app.settle()


def check_counted(app: App, port: Port, lines: int) -> None:
    if (reply := port.ask("get")) != f"count {lines}":
        raise RuntimeError(f"after {lines} lines it says {reply!r}")
    app.check_all_was_recorded()


def instructions_for_a_line(records: bool = True, alone: bool = False) -> Instructions:
    """To `counter`, in bursts, or `alone`, when each waits for the reply to the one before."""

    def measure(count: int) -> Instructions:
        with Rig() as rig:
            callgrind, port = Callgrind(rig), rig.port()
            app = rig.start(callgrind.watching(rig.counter(port, records=records)))
            app.wait_for("opened")
            send_bursts(app, port, count, "trips" if alone else "flood")
            check_counted(app, port, count)
            app.stop()
            return callgrind.result()

    return for_each(measure, 2000 if alone else 20_000)


@cache
def instructions_for_a_line_among(ports: int) -> Instructions:
    def measure(count: int) -> Instructions:
        with Rig() as rig:
            callgrind, ptys = Callgrind(rig), {f"p{n}": rig.port() for n in range(ports)}
            settings = {"WORKLOAD": "ports", "SIZE": str(ports)}
            app = rig.start(callgrind.watching(rig.service("workloads", wiring((), **ptys), settings, records=False)))
            app.wait_for("opened", ports)
            ptys["p0"].client("flood", count)
            app.stop()
            return callgrind.result()

    return for_each(measure, 10_000)


def instructions_for_a_quiet_port() -> Instructions:
    return instructions_for_a_line_among(64).beyond(instructions_for_a_line_among(1), among=63)


def allocations(name: str, size: int = 0, events: int = 20_000) -> int:
    """On the loop's thread, in that many events after as many of warm-up."""
    with Rig() as rig:
        heap = Allocations(rig.folder)
        service = workload(rig, name, size, events, heap.environment)
        output = run(*service.command, environment=service.environment)
        [(warm, end)] = re.findall(r"^allocations (\d+) (\d+)", output, re.MULTILINE)
        if heap.on_the_loop() <= int(end):
            raise RuntimeError("the stop allocates, and that was not counted")
        return int(end) - int(warm)


def without_watchdog(service: Service) -> Service:
    """Each sign of life allocates, which would blur a count that must be exactly 0."""
    del service.environment["WATCHDOG_USEC"]
    return service


def allocations_for_a_line(records: bool = True, bursts: int = 100) -> list[float]:
    """In each of some bursts to `counter`, while its ticker runs at 1 kHz. A recorder's snapshot falls in a few."""
    with Rig() as rig:
        heap, port = Allocations(rig.folder), rig.port()
        service = rig.counter(port, heap.environment, records=records)
        app = rig.start(service if records else without_watchdog(service))
        port.ask("blink 1")
        send_bursts(app, port, 10 * BURST)
        totals = [heap.in_all()]
        for _ in range(bursts):
            send_bursts(app, port, BURST)
            time.sleep(0.002)
            totals.append(heap.in_all())
        check_counted(app, port, (10 + bursts) * BURST)
        return [(after - before) / BURST for before, after in pairwise(totals)]


def allocations_for_readings() -> int:
    """While a sensor on each sort of bus is read at least 100 times and three loads follow, with no recorder."""
    with Rig() as rig:
        heap, buses = Allocations(rig.folder), FakeBuses(rig.folder)
        environments = buses.environment, heap.environment, {"WORKLOAD": "parts"}
        rig.start(without_watchdog(rig.service("workloads", buses.wiring.read_text(), *environments, records=False)))

        def after(writes: int) -> int:
            until(lambda: len(buses.lines("dev/spidev3.1")) >= writes, "the readings")
            return heap.in_all()

        totals = [after(writes) for writes in (150, 250, 350)]
        # A host that stands still for seconds makes a transfer overdue, and the warning about that allocates.
        return min(totals[1] - totals[0], totals[2] - totals[1])


def system_calls_for_a_round_trip(records: bool = True, trips: int = 2000) -> float:
    def total(count: int) -> int:
        with Rig() as rig:
            port, table = rig.port(), rig.new_path()
            service = rig.counter(port, records=records)
            service.command[:0] = ["strace", "-D", "-f", "-c", "-o", table]
            app = rig.start(service)
            port.client("trips", count)
            app.stop()
            # The tracer is a process of its own, and writes a moment later.
            until(lambda: "total" in table.read_text(), "strace's table")
            return int(table.read_text().splitlines()[-1].split()[3])

    return (total(2 * trips) - total(trips)) / trips


def memory_of_counter(records: bool = True, has_booted: bool = True) -> int:
    """The most that it takes, under lines that go on until the latter half of them has added nothing."""
    with Rig() as rig:
        port = rig.port()
        app = rig.start(rig.installed(rig.counter(port, records=records), has_booted))
        most, last_rise = 0, 0
        for step in range(1, 2000):
            port.client("flood", 5000)
            if (memory := app.memory()) > most + 50_000:
                last_rise = step
            most = max(most, memory)
            if step >= max(2 * last_rise, 40):
                return most
        raise RuntimeError(f"its memory is still growing, at {most} bytes")
