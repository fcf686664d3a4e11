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

    def in_all(self) -> int:
        return int(struct.unpack("3l", self.file.read_bytes())[0])

    def on_the_loop(self) -> int:
        return int(struct.unpack("3l", self.file.read_bytes())[1])

    def blocks_in_use(self) -> int:
        return int(struct.unpack("3l", self.file.read_bytes())[2])
