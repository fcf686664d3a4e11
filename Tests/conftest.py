"""Lets the process tests and the lab tests import the helpers in Support."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "Support"))
