"""`make soak`: floods `counter` while its ticker runs and its port comes and goes, and checks that it leaks nothing."""

import os
import sys

from rig import Rig


def soak(events: int, unplugs: int) -> tuple[tuple[int, int], tuple[int, int]]:
    """Returns the anonymous memory in KiB and the descriptors, after a warm-up and at the end."""
    with Rig() as rig:
        port = rig.port()
        app = rig.start(*rig.counter(port))
        lines, warm_up, marks = events // unplugs, 5, []
        for cycle in range(1, warm_up + unplugs + 1):
            os.write(port.master, b"blink 1\n")
            os.read(port.master, 3)
            port.client("flood", lines)
            os.set_blocking(port.master, True)
            os.write(port.master, b"get\n")
            if (reply := os.read(port.master, 64)) != b"count %d\n" % (cycle * lines):
                raise RuntimeError(f"after {cycle * lines} lines it says {reply!r}")
            marks.append((app.kibibytes("RssAnon"), len(os.listdir(app.proc / "fd"))))
            port.unplug()
            port.plug()
            app.wait_for("opened", cycle + 1)
        return marks[warm_up - 1], marks[-1]


if __name__ == "__main__":
    warm, end = soak(100_000_000, unplugs=200)
    print(f"after warm-up: {warm[0]} KiB, {warm[1]} descriptors; after 100 million events: {end[0]} KiB, {end[1]}")
    sys.exit(warm != end)
