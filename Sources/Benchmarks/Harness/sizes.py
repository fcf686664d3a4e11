"""Work that has a size, to be measured at some size and at ten times that."""

from collections.abc import Callable

from callgrind import Callgrind
from helpers import BINARIES, ROOT, Environment, Word
from rig import Rig, processor_seconds, run

WORKLOADS = BINARIES / "workloads"
Job = Callable[[Rig, int], tuple[list[Word], Environment]]


def cancelling(rig: Rig, size: int) -> tuple[list[Word], Environment]:
    return [WORKLOADS], {"WORKLOAD": "cancelling", "SIZE": str(size), "XDG_RUNTIME_DIR": str(rig.folder)}


def replaying(rig: Rig, size: int) -> tuple[list[Word], Environment]:
    script, recording = rig.new_path(), rig.new_path()
    script.write_text("1s press go\n2s press go\n3s press go\n")
    environment = {"WORKLOAD": "keys", "SIZE": str(size)}
    run(WORKLOADS, "--simulate", "--script", script, "--record", recording, environment=environment)
    return [WORKLOADS, "--replay", recording], environment


def instructions(job: Job, size: int) -> float:
    with Rig() as rig:
        callgrind = Callgrind(rig)
        command, environment = callgrind.wrap(*job(rig, size))
        run(*command, environment=environment)
        return callgrind.result().total


def seconds(job: Job, size: int) -> float:
    """Of processor time."""
    with Rig() as rig:
        command, environment = job(rig, size)
        return min(processor_seconds(*command, environment=environment) for _ in range(2))


def seconds_for_a_simulated_day(example: str) -> float:
    """Of processor time, with the example's world and wiring file."""
    with Rig() as rig:
        script, board = rig.new_path(), ROOT / f"boards/wiring/{example}.toml"
        script.write_text("1d end\n")
        return processor_seconds(BINARIES / example, "--simulate", "--board", board, "--script", script)
