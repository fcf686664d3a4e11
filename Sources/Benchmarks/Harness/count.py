"""`make count`: takes single counts. With --profile, it also says which functions the instructions are in."""

import argparse
from collections.abc import Callable
from functools import partial
from statistics import mean

import counts
from callgrind import LAST_PROFILE, Instructions
from rig import run

COUNTS: dict[str, Callable[[], Instructions | float]] = {
    "line": counts.instructions_for_a_line,
    "line-no-recorder": partial(counts.instructions_for_a_line, records=False),
    "lone-line": partial(counts.instructions_for_a_line, alone=True),
    "lone-line-no-recorder": partial(counts.instructions_for_a_line, records=False, alone=True),
    **{name: partial(counts.instructions, name) for name in ["wires", "scoped", "scoped-by-case", "outputs"]},
    "quiet-wire": partial(counts.instructions_for_a_quiet_wire, 64),
    "quiet-port": counts.instructions_for_a_quiet_port,
    "allocations": lambda: mean(counts.allocations_for_a_line()),
    "system-calls": counts.system_calls_for_a_round_trip,
    "memory": counts.memory_of_counter,
}


def print_profile(instructions: Instructions) -> None:
    costs = {name: cost for name, cost in instructions.by_function.items() if abs(cost) >= instructions.total / 500}
    names = sorted(costs, key=costs.__getitem__, reverse=True)
    for name, readable in zip(names, run("swift", "demangle", "--simplified", *names).splitlines(), strict=True):
        print(f"{costs[name]:10,.1f}  {readable.partition(' ---> ')[2][:160]}")
    print(f"The whole of the last run is in {LAST_PROFILE}, for callgrind_annotate.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=COUNTS)
    parser.add_argument("--profile", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.names:
        result = COUNTS[name]()
        print(f"{name}: {result.total if isinstance(result, Instructions) else result:,.3f}", flush=True)
        if arguments.profile and isinstance(result, Instructions):
            print_profile(result)


if __name__ == "__main__":
    main()
