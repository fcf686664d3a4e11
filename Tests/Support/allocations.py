"""Counts the heap allocations of a process."""

import struct
import subprocess
from pathlib import Path


class Allocations:
    def __init__(self, folder: Path) -> None:
        library, self.file = folder / "count.so", folder / "count"
        source = Path(__file__).with_name("count_allocations.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        self.environment = {"LD_PRELOAD": str(library), "ALLOCATION_COUNT_FILE": str(self.file)}

    def _count(self, index: int) -> int:
        return int(struct.unpack("4l", self.file.read_bytes())[index])

    def in_all(self) -> int:
        return self._count(0)

    def on_the_loop(self) -> int:
        return self._count(1)

    def blocks_in_use(self) -> int:
        return self._count(2)

    def bytes_in_use(self) -> int:
        return self._count(3)
