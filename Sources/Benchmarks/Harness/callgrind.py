"""Counts the instructions of every thread of a program, by function."""

import re
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from helpers import Environment, Word
from rig import TOOLS, Rig, merged, run
from unit import Service

LAST_PROFILE = TOOLS / "callgrind.out"


@dataclass(frozen=True, repr=False)
class Instructions:
    by_function: dict[str, float]

    @property
    def total(self) -> float:
        return sum(self.by_function.values())

    def beyond(self, other: Self, among: int) -> "Instructions":
        """What this has more than another, as a share for each of some number."""
        own, others = self.by_function, other.by_function
        return Instructions({name: (own.get(name, 0) - others.get(name, 0)) / among for name in own | others})


def for_each(measure: Callable[[int], Instructions], count: int) -> Instructions:
    """The difference between a long run and a short one, which leaves out the start and the warm-up."""
    short = measure(count)
    return measure(2 * count).beyond(short, among=count)


class Callgrind:
    def __init__(self, rig: Rig) -> None:
        self.stripped, self.profile = rig.new_path(), rig.new_path()

    def wrap(self, command: list[Word], environment: Environment) -> tuple[list[Word], Environment]:
        # Valgrind 3.19 cannot read Swift's debugging information.
        run("objcopy", "--strip-debug", command[0], self.stripped)
        flags = ["-q", "--tool=callgrind", "--compress-strings=no", f"--callgrind-out-file={self.profile}"]
        environment = merged(environment, {"LD_PRELOAD": str(TOOLS / "valgrind.so")})
        return ["valgrind", *flags, self.stripped, *command[1:]], environment

    def watching(self, service: Service) -> Service:
        service.command, service.environment = self.wrap(service.command, service.environment)
        return service

    def result(self) -> Instructions:
        """Of a program that has ended."""
        shutil.copy(self.profile, LAST_PROFILE)
        # The line after a call repeats the cost of what was called.
        text = re.sub(r"^calls=.*\n.*\n", "", self.profile.read_text(), flags=re.MULTILINE)
        costs: Counter[str] = Counter()
        for part in text.split("\nfn=")[1:]:
            name = part.partition("\n")[0].partition("'")[0]
            costs[name] += sum(map(int, re.findall(r"^[-+*\d]\S* (\d+)$", part, re.MULTILINE)))
        if f"\ntotals: {costs.total()}\n" not in text:
            raise RuntimeError(f"the functions of {LAST_PROFILE} do not add up to its total")
        return Instructions(dict(costs))
