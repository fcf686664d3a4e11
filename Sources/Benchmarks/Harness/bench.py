"""`make bench`: measures Sprocket beside its baselines, and prints one table."""

import os
import platform
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median

import counts
import times
from rig import run

# The measure, Sprocket's figure, what it must be and aims at, and the others' figures.
Row = tuple[str, str, str, str, str]


def against_c(title: str, figures: Mapping[str, float], unit: str, scale: float, must: str, aim: str) -> Row:
    def shown(name: str) -> str:
        return f"{figures[name] / figures['C']:.2f}×"

    others = [f"{name} {shown(name)}" for name in ["libuv", "Python"] if name in figures]
    return title, shown("Sprocket"), must, aim, ", ".join([f"C {figures['C'] / scale:.1f} {unit}", *others])


def counted() -> Iterator[Row]:
    def row(title: str, *figures: float, must: str = "", aim: str = "") -> Row:
        return title, ", ".join(f"{figure:,.0f}" for figure in figures), must, aim, ""

    yield row(
        "Instructions an event: three wires, of which two change", counts.instructions("wires"), must="200", aim="120"
    )
    quiet = [counts.instructions_for_a_quiet_wire(wires) for wires in (8, 64, 256)]
    yield row("… for each further wire, of 8, 64 and 256", *quiet, must="50", aim="15")
    yield row("… inside a `Scope` with `matching:`", counts.instructions("scoped"))
    yield row("… inside a `Scope` that is given only its case", counts.instructions("scoped-by-case"))
    yield row("… with real `Output` drivers", counts.instructions("outputs"))
    yield row(
        "… moving one of 10 and of 10,000 deadlines", *(counts.instructions("deadlines", n) for n in (10, 10_000))
    )
    yield row(
        "… with an array of 1 kB and of 1 MB in the frame",
        *(counts.instructions("large-frame", n) for n in (1000, 10**6)),
    )
    yield row("Instructions a line: `counter`", counts.instructions_for_a_line())
    yield row("… on one of 1 and of 64 ports", *map(counts.instructions_for_a_line, (1, 64)))
    yield row("System calls a round trip", counts.system_calls_for_a_round_trip())
    allocations = counts.allocations_for_lines_and_ticks() + counts.allocations("history")
    yield row("Allocations after warm-up: lines, ticks, history, reels", allocations, must="0", aim="0")
    readings = counts.allocations_for_readings()
    yield row("… readings and duties on every sort of bus, on all threads", readings, must="0", aim="0")


def timed() -> Iterator[Row]:
    trips = times.round_trips()
    medians = {name: median(samples) for name, samples in trips.items()}
    yield against_c("Round trip on a pty, median", medians, "µs", 1e3, "1.10×", "1.02×")
    yield against_c("… 99th percentile", {name: times.p99(s) for name, s in trips.items()}, "µs", 1e3, "1.25×", "1.05×")
    yield (
        "… with the flight recorder on, against off",
        f"{medians['recording'] / medians['Sprocket']:.2f}×",
        "1.25×",
        "1.05×",
        "",
    )
    yield against_c("Pipelined lines a second", times.lines_a_second(), "million", 1e6, "0.7×", "1.0×")
    lateness = {name: times.p99(samples) for name, samples in times.tick_lateness().items()}
    yield against_c("Lateness of a 1 kHz ticker, 99th percentile", lateness, "µs", 1e3, "1.10×", "1.02×")
    yield "… its drift over 10,000 ticks", f"{times.drift() / 1e3:+.0f} µs", "none", "none", ""
    yield "Resident memory of `counter`", f"{times.resident_bytes() / 1e6:.1f} MB", "14 MB", "9 MB", ""
    starts = times.start_times()
    ratio, empty = starts["Sprocket"] / starts["empty"], f"empty {starts['empty'] / 1e6:.1f} ms"
    yield "Start to first render, against an empty Swift program", f"{ratio:.2f}×", "3×", "1.5×", empty
    yield (
        "Compiling an app of 15 and of 120 wires, in processor time",
        ", ".join(f"{times.build_seconds(n):.1f} s" for n in (15, 120)),
        "",
        "",
        "",
    )


def main() -> None:
    models = [
        line.partition(": ")[2] for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line
    ]
    swift = run("swiftc", "--version").splitlines()[0]
    print(f"{os.cpu_count()} × {next(iter(models), platform.machine())}, Linux {platform.release()}, {swift}\n")
    print("| Measure | Sprocket | Must | Aim | Baselines |\n|---|---|---|---|---|")
    for rows in (counted(), timed()):
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
