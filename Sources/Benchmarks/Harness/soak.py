"""`make soak`: floods `counter` while its ticker runs and its port comes and goes, and checks that it leaks nothing."""

import os
import sys
from dataclasses import dataclass, field

from counts import Allocations
from rig import Rig


@dataclass
class Holdings:
    heap_blocks: int
    mapped_kibibytes: int
    descriptors: int
    # Not compared: it rises by a page whenever a queue that was allocated at the start first fills that far.
    resident_kibibytes: int = field(compare=False)


def soak(events: int, unplugs: int) -> tuple[Holdings, Holdings]:
    """Returns what the app holds after a warm-up, and at the end."""
    with Rig() as rig:
        port, heap = rig.port(), Allocations(rig.folder)
        # The log remembers the last minute's warnings, which would make the count depend on the moment.
        app = rig.start(*rig.counter(port), "--log-level", "error", environment=heap.environment, ports=0)
        lines, warm_up, marks = events // unplugs, 5, []
        for cycle in range(1, warm_up + unplugs + 1):
            os.write(port.master, b"blink 1\n")
            os.read(port.master, 3)
            port.client("flood", lines)
            os.set_blocking(port.master, True)
            os.write(port.master, b"get\n")
            if (reply := os.read(port.master, 64)) != b"count %d\n" % (cycle * lines):
                raise RuntimeError(f"after {cycle * lines} lines it says {reply!r}")
            descriptors = len(os.listdir(app.proc / "fd"))
            marks.append(Holdings(heap.blocks_in_use(), app.kibibytes("VmData"), descriptors, app.kibibytes("RssAnon")))
            port.unplug()
            port.plug()
        return marks[warm_up - 1], marks[-1]


if __name__ == "__main__":
    warm, end = soak(100_000_000, unplugs=50)
    print(f"after warm-up: {warm}\nafter 100 million events: {end}")
    sys.exit(warm != end)
