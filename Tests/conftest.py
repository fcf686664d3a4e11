"""Lets the tests import the helpers in Support, and the benchmarks' harness."""

import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent / folder) for folder in ["Support", "../Sources/Benchmarks/Harness"]]
