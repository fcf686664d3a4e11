"""What has to be timed. The rivals take turns on one processor, so that a busy machine slows them alike."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median, quantiles

from rig import RELEASE, ROOT, TOOLS, Port, Rig, Word, run


@contextmanager
def one_processor() -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def p99(samples: list[int]) -> float:
    return quantiles(samples, n=100)[98]


def rivals(rig: Rig) -> dict[str, Port]:
    ports = {name: rig.port() for name in ["C", "libuv", "Python", "Sprocket", "recording"]}
    rig.start(TOOLS / "epoll", ports["C"].link)
    rig.start(TOOLS / "libuv", ports["libuv"].link)
    rig.start("/usr/bin/python3", ROOT / "Sources/Benchmarks/Baselines/counter.py", ports["Python"].link)
    rig.start(*rig.counter(ports["Sprocket"]))
    rig.start(*rig.counter(ports["recording"]), "--flight-recorder")
    return ports


def round_trips(turns: int = 100, trips: int = 1000) -> dict[str, list[int]]:
    with Rig() as rig, one_processor():
        ports = rivals(rig)
        samples: dict[str, list[int]] = {name: [] for name in ports}
        for _ in range(turns):
            for name, port in ports.items():
                samples[name] += port.client("trips", trips)[10:]
            # So that the recorder's writer does not finish in the next rival's turn.
            time.sleep(0.05)
        return samples


def lines_a_second(turns: int = 15, lines: int = 300_000) -> dict[str, float]:
    with Rig() as rig, one_processor():
        ports = rivals(rig)
        del ports["recording"]
        rates = [
            {name: lines * 1e9 / port.client("flood", lines)[0] for name, port in ports.items()} for _ in range(turns)
        ]
        return {name: median(rate[name] for rate in rates) for name in ports}


def tick_lateness(turns: int = 60, ticks: int = 250) -> dict[str, list[int]]:
    programs = {"C": TOOLS / "ticks", "Sprocket": RELEASE / "workloads"}
    samples: dict[str, list[int]] = {name: [] for name in programs}
    with Rig() as rig, one_processor():
        environment = rig.environment | {"WORKLOAD": "ticks", "EVENTS": str(ticks)}
        for _ in range(turns):
            for name, program in programs.items():
                samples[name] += map(int, run(program, environment=environment).split()[10:])
    return samples


def drift(ticks: int = 10_000) -> float:
    """How much later on the grid the last 500 ticks come than the first 500, in nanoseconds."""
    with Rig() as rig:
        environment = rig.environment | {"WORKLOAD": "ticks", "EVENTS": str(ticks)}
        lateness = [int(line) for line in run(RELEASE / "workloads", environment=environment).split()]
        return median(lateness[-500:]) - median(lateness[:500])


def resident_bytes() -> int:
    with Rig() as rig:
        port = rig.port()
        app = rig.start(*rig.counter(port))
        port.client("flood", 100_000)
        return 1024 * app.kibibytes("VmRSS")


def start_times(turns: int = 200) -> dict[str, float]:
    """Until `counter` says that its seed is rendered, and until an empty program with a static runtime has ended."""
    with Rig() as rig, one_processor():
        (rig.folder / "main.swift").write_text("")
        run("swiftc", "-O", "-static-stdlib", rig.folder / "main.swift", "-o", rig.folder / "empty")
        commands: dict[str, list[Word]] = {"empty": [rig.folder / "empty"], "Sprocket": rig.counter(rig.port())}

        def once(command: list[Word]) -> int:
            return int(run(TOOLS / "client", "start", rig.folder / "notify", *command, environment=rig.environment))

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
        maps = [*RELEASE.glob("C*.build/module.modulemap"), *ROOT.glob("CShims/*/module.modulemap")]
        flags = [
            word for path in maps if "Counter" not in path.parent.name for word in ["-Xcc", f"-fmodule-map-file={path}"]
        ]
        flags += ["-Xcc", f"-I{ROOT}/CShims/CGPIO/include", "-I", str(RELEASE / "Modules"), "-static-stdlib"]
        before = os.times()
        run("swiftc", "-O", "-parse-as-library", "-c", *flags, rig.folder / "app.swift", "-o", rig.folder / "app.o")
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system
