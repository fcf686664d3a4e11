"""Prepares every Python test: what it can import, and the signals that its programs get."""

import signal
import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent / folder) for folder in ["Support", "../Sources/Benchmarks/Harness"]]

# `nohup` and a shell's `&` leave these ignored, which a program inherits. It does not inherit a handler.
for number in [signal.SIGHUP, signal.SIGINT, signal.SIGQUIT]:
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)
