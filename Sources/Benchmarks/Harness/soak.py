"""`make soak`: floods `counter` while its ticker runs and its port comes and goes, and checks that it leaks nothing."""

import sys
from dataclasses import dataclass, field

from allocations import Allocations
from counts import without_watchdog
from rig import Rig


@dataclass
class Holdings:
    heap_blocks: int
    mapped_bytes: int
    descriptors: int
    # Not compared: it rises by a page whenever a queue that was allocated at the start first fills that far.
    resident_bytes: int = field(compare=False)


def soak(events: int, unplugs: int) -> tuple[Holdings, Holdings]:
    """Returns what the app holds after a warm-up, and at the end."""
    with Rig() as rig:
        port, heap = rig.port(), Allocations(rig.folder)
        # The log remembers the last minute's warnings, which would make the count depend on the moment.
        service = without_watchdog(rig.counter(port, heap.environment, records=False))
        service.command += ["--log-level", "error"]
        app = rig.start(service)
        lines, warm_up, marks = events // unplugs, 5, []
        for cycle in range(1, warm_up + unplugs + 1):
            port.ask("blink 1")
            port.client("flood", lines)
            if (reply := port.ask("get")) != f"count {cycle * lines}":
                raise RuntimeError(f"after {cycle * lines} lines it says {reply!r}")
            descriptors = app.descriptors()
            marks.append(Holdings(heap.blocks_in_use(), app.bytes_of("VmData"), descriptors, app.bytes_of("RssAnon")))
            port.unplug()
            port.plug()
        return marks[warm_up - 1], marks[-1]


if __name__ == "__main__":
    warm, end = soak(100_000_000, unplugs=50)
    print(f"after warm-up: {warm}\nafter 100 million events: {end}")
    sys.exit(warm != end)
