"""`make bench`: measures Sprocket beside its baselines, and prints the table of docs/performance.md."""

import argparse
import os
import platform
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mean, median, quantiles
from typing import NamedTuple

import bridge
import cooling
import counts
import polling
import sizes
import times
from callgrind import Instructions
from rig import run


class Row(NamedTuple):
    measure: str
    figure: str
    must: str = ""
    aim: str = ""
    baselines: str = ""


def whole(*figures: Instructions | float) -> str:
    return "; ".join(f"{figure.total if isinstance(figure, Instructions) else figure:,.0f}" for figure in figures)


def megabytes(*figures: float) -> str:
    return "; ".join(f"{figure / 1e6:.1f} MB" for figure in figures)


def compared(
    measure: str, figures: Mapping[str, float], unit: str, must: str = "", aim: str = "", own: str = "Sprocket"
) -> Row:
    """As ratios to the first baseline."""
    first, *others = (name for name in figures if name not in ("Sprocket", "no recorder"))
    ratios = {name: f"{figure / figures[first]:.2f}×" for name, figure in figures.items()}
    scale = {"µs": 1e3, "ms": 1e6, "thousand": 1e3, "million": 1e6, "MB": 1e6}[unit]
    baselines = [f"{first} {float(f'{figures[first] / scale:.3g}'):,g} {unit}"]
    return Row(measure, ratios[own], must, aim, ", ".join(baselines + [f"{name} {ratios[name]}" for name in others]))


def processor(timings: Mapping[str, times.Timing]) -> dict[str, float]:
    return {name: timing.processor for name, timing in timings.items()}


def rates(timings: Mapping[str, times.Timing]) -> dict[str, float]:
    return {name: 1e9 / median(timing.elapsed) for name, timing in timings.items()}


def p99(samples: list[float]) -> float:
    return quantiles(samples, n=100)[98]


def deployed() -> Iterator[Row]:
    yield Row("`counter` as deployed: instructions a line", whole(counts.instructions_for_a_line()), "3,000", "1,000")
    yield Row("… for a line that comes alone", whole(counts.instructions_for_a_line(alone=True)))
    bursts = counts.allocations_for_a_line()
    yield Row("… allocations a line, in the median burst", f"{median(bursts):.3g}", "0", "0")
    yield Row("… on average, with the recorder's snapshots", f"{mean(bursts):.3g}")
    yield Row("… system calls a round trip", f"{counts.system_calls_for_a_round_trip():.2f}")
    yield Row("… memory, with a full recording, after a boot", megabytes(counts.memory_of_counter()), "20 MB", "12 MB")
    yield Row("… straight after an install, before any boot", megabytes(counts.memory_of_counter(has_booted=False)))
    paced = processor(times.lines("paced", turns=6, count=400))
    yield compared("… processor time a line, at 1,000 lines a second", paced, "µs", "2×", "1.1×")
    yield compared("With no recorder: processor time a line, at that rate", paced, "µs", own="no recorder")
    yield Row("… instructions a line", whole(counts.instructions_for_a_line(records=False)), "900", "400")
    yield Row("… for a line that comes alone", whole(counts.instructions_for_a_line(records=False, alone=True)))
    yield Row("… allocations a line", f"{mean(counts.allocations_for_a_line(records=False)):.3g}", "0", "0")
    yield Row("… memory", megabytes(counts.memory_of_counter(records=False)))


def serial() -> Iterator[Row]:
    trips = times.lines("trips", turns=50, count=1000)
    medians = {name: median(timing.elapsed) for name, timing in trips.items()}
    yield compared("Round trip on a pty, median, with no recorder", medians, "µs", "1.08×", "1.02×", own="no recorder")
    yield compared("… as deployed", medians, "µs")
    tails = {name: p99(timing.elapsed) for name, timing in trips.items()}
    yield compared("… as deployed, 99th percentile", tails, "µs", "1.25×", "1.05×")
    yield compared("… as deployed, processor time", processor(trips), "µs")
    flood = times.lines("flood", turns=12, count=300_000)
    measure = "Pipelined lines a second, with no recorder"
    yield compared(measure, rates(flood), "million", "0.6×", "1.0×", own="no recorder")
    yield compared("… processor time a line", processor(flood), "µs", own="no recorder")
    yield compared("Pipelined lines a second, as deployed", rates(flood), "million")
    yield compared("… processor time a line", processor(flood), "µs")


def loop() -> Iterator[Row]:
    each = counts.instructions
    yield Row("Instructions an event: three wires, of which two change", whole(each("wires")), "188", "120")
    yield Row("… in a `Scope` with `matching:`", whole(each("scoped")), "250", "120")
    yield Row("… in a `Scope` that is given only its case", whole(each("scoped-by-case")))
    yield Row("… to real `Output`s", whole(each("outputs")), "500", "250")
    yield Row("… moving one of 10; of 10,000 deadlines", whole(each("deadlines", 10), each("deadlines", 10_000)))
    frames = each("large-frame", 1000), each("large-frame", 10**6)
    yield Row("… with an array of 1 kB; of 1 MB in the frame", whole(*frames))
    quiet = map(counts.instructions_for_a_quiet_wire, (8, 256))
    yield Row("Each wire that does not change: an output, among 8; among 256", whole(*quiet), "49", "15")
    yield Row("… a port, among 64", whole(counts.instructions_for_a_quiet_port()), "60", "15")
    allocations = counts.allocations("history"), counts.allocations_for_readings()
    yield Row("Allocations after warm-up: history and reels; every sort of bus", whole(*allocations), "0", "0")


def clock() -> Iterator[Row]:
    lateness = {name: p99(samples) for name, samples in times.tick_lateness().items()}
    yield compared("Lateness of a 1 kHz ticker, 99th percentile", lateness, "µs", "1.10×", "1.02×")
    yield Row("… its drift over 10,000 ticks", f"{times.drift() / 1e3:+.0f} µs", "none", "none")
    yield compared("Start to first render, against an empty Swift program", times.start_times(), "ms", "3×", "1.5×")


def cooler() -> Iterator[Row]:
    nanoseconds, memory = cooling.costs()
    yield compared("`cooler` as deployed, with a broker: processor time a second", nanoseconds, "µs")
    yield compared("… memory, with a recording that has just begun", memory, "MB")


def modbus() -> Iterator[Row]:
    polls = polling.polls()
    yield compared("Modbus reads of 100 registers a second, as deployed", rates(polls), "thousand")
    yield compared("… processor time a read", processor(polls), "µs")
    yield compared("Modbus reads a second, with no recorder", rates(polls), "thousand", own="no recorder")
    yield compared("… processor time a read", processor(polls), "µs", own="no recorder")


def mqtt() -> Iterator[Row]:
    yield Row("Memory with the MQTT bridge: no broker; connected; with TLS", megabytes(*bridge.memory()))
    yield Row("… allocations a command: on all threads; on the loop's", whole(*bridge.allocations_for_a_command()))
    yield compared("… from publishing a command to the output's change, median", bridge.delays(), "µs")


def growth() -> Iterator[Row]:
    def seconds(*figures: float) -> str:
        return "; ".join(f"{figure:.2f} s" for figure in figures)

    builds = map(times.build_seconds, (15, 120))
    yield Row("Processor time to compile an app of 15; of 120 wires", seconds(*builds))
    for job, measure in [(sizes.cancelling, "start and cancel {} effects"), (sizes.replaying, "replay {} keys")]:
        figures = (sizes.seconds(job, size) for size in (20_000, 200_000))
        yield Row("… to " + measure.format("20,000; 200,000"), seconds(*figures))
    days = map(sizes.seconds_for_a_simulated_day, ("cooler", "pump"))
    yield Row("… to simulate a day of `cooler`; of `pump`", seconds(*days))


PARTS = {part.__name__: part for part in [deployed, serial, loop, clock, cooler, modbus, mqtt, growth]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="these parts of the table")
    chosen = parser.parse_args().only
    models = [
        line.partition(": ")[2] for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line
    ]
    swift = run("swiftc", "--version").splitlines()[0]
    print(f"{os.cpu_count()} × {next(iter(models), platform.machine())}, Linux {platform.release()}, {swift}\n")
    print("| Measure | Sprocket | Must | Aim | Baselines |\n|---|---|---|---|---|")
    for name in chosen:
        for row in PARTS[name]():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
