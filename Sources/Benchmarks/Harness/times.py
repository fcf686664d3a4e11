"""What has to be timed. The rivals take turns on one processor, so that a busy machine slows them alike."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from statistics import median

from helpers import BINARIES, Environment, Word, compiler_flags
from rig import BASELINES, TOOLS, Process, Rig, processor_seconds, run, wiring


@dataclass
class Timing:
    """In nanoseconds. The processor's time is for each piece of work, on all of the rival's threads."""

    elapsed: list[float] = field(default_factory=list)
    processor: float = 0


@contextmanager
def one_processor() -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


Turn = Callable[[], list[float]]


def take_turns(rivals: Mapping[str, tuple[Process, Turn]], turns: int, pieces_a_turn: int) -> dict[str, Timing]:
    """The processor's time runs from the first turn to the last, so work that a rival puts off is still counted."""

    def one_round() -> dict[str, list[float]]:
        elapsed = {}
        for name, (process, turn) in rivals.items():
            elapsed[name] = turn()
            # So that a recorder's thread does not finish in the next rival's turn.
            time.sleep(0.025)
            process.settle()
        return elapsed

    one_round()
    warm = {name: process.processor_nanoseconds() for name, (process, _) in rivals.items()}
    rounds = [one_round() for _ in range(turns)]
    return {
        name: Timing(
            [sample for each in rounds for sample in each[name]],
            (process.processor_nanoseconds() - warm[name]) / (turns * pieces_a_turn),
        )
        for name, (process, _) in rivals.items()
    }


def lines(mode: str, turns: int, count: int) -> dict[str, Timing]:
    """For each line that `client.c` sends in one of its modes, to `counter` and to its baselines."""
    with Rig() as rig, one_processor():
        ports = {name: rig.port() for name in ["C", "libuv", "Python", "Sprocket", "no recorder"]}
        processes = {
            "C": rig.start_baseline(TOOLS / "epoll", ports["C"].link),
            "libuv": rig.start_baseline(TOOLS / "libuv", ports["libuv"].link),
            "Python": rig.start_baseline("/usr/bin/python3", BASELINES / "counter.py", ports["Python"].link),
            "Sprocket": rig.start(rig.counter(ports["Sprocket"])),
            "no recorder": rig.start(rig.counter(ports["no recorder"], records=False)),
        }

        def turn(name: str) -> list[float]:
            samples = ports[name].client(mode, count)
            return [samples[0] / count] if mode == "flood" else [*samples[10:]]

        timings = take_turns({name: (processes[name], partial(turn, name)) for name in ports}, turns, count)
        for name, port in ports.items():
            if (reply := port.ask("get")) != f"count {(turns + 1) * count}":
                raise RuntimeError(f"{name} lost count: {reply!r}")
        return timings


def ticker(rig: Rig, ticks: int) -> tuple[list[Word], Environment]:
    service = rig.service("workloads", wiring(), {"WORKLOAD": "ticks", "EVENTS": str(ticks)})
    return service.command, service.environment


def tick_lateness(turns: int = 40, ticks: int = 250) -> dict[str, list[float]]:
    with Rig() as rig, one_processor():
        command, environment = ticker(rig, ticks)
        commands: dict[str, list[Word]] = {"C": [TOOLS / "ticks"], "Sprocket": command}
        samples: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(turns):
            for name, command in commands.items():
                samples[name] += map(int, run(*command, environment=environment).split()[10:])
        return samples


def drift(ticks: int = 10_000) -> float:
    """How much later on the grid the last 500 ticks come than the first 500, in nanoseconds."""
    with Rig() as rig:
        command, environment = ticker(rig, ticks)
        lateness = [int(line) for line in run(*command, environment=environment).split()]
        return median(lateness[-500:]) - median(lateness[:500])


def start_times(turns: int = 100) -> dict[str, float]:
    """Until `counter` says that its seed is rendered, and until an empty program with a static runtime has ended."""
    with Rig() as rig, one_processor():
        (rig.folder / "main.swift").write_text("")
        run("swiftc", "-O", "-static-stdlib", rig.folder / "main.swift", "-o", rig.folder / "empty")
        service = rig.counter(rig.port())
        commands: dict[str, list[Word]] = {"empty": [rig.folder / "empty"], "Sprocket": service.command}

        def once(command: list[Word]) -> int:
            return int(run(TOOLS / "client", "start", rig.folder / "notify", *command, environment=service.environment))

        samples = [{name: once(command) for name, command in commands.items()} for _ in range(turns)]
        return {name: median(sample[name] for sample in samples) for name in commands}


def build_seconds(wires: int) -> float:
    """Of processor time, to compile, with optimisation, an app whose wires are each written out."""
    with Rig() as rig:
        fields = "".join(f"var on{n} = false\n" for n in range(wires))
        kinds = ['Wire(Output("o{0}"), model: \\.on{0})\n', 'Wire(Button("b{0}"), event: {{ ({0}, $0) }})\n']
        (rig.folder / "app.swift").write_text(f"""
            import Sprocket
            @main struct Large: App {{
              struct Frame {{ {fields} }}
              let seed = Frame()
              func reduce(_ frame: inout Frame, _ event: (Int, Button.Event), _: Context) {{ frame.on0.toggle() }}
              var wiring: some Wiring<Frame, (Int, Button.Event)> {{
                {"".join(kinds[n % 2].format(n) for n in range(wires))}
              }}
            }}""")
        flags = ["-O", "-parse-as-library", "-static-stdlib", *compiler_flags(BINARIES)]
        return processor_seconds("swiftc", *flags, "-c", rig.folder / "app.swift", "-o", rig.folder / "app.o")
