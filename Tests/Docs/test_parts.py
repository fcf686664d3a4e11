"""Each part's wiring in the manual is right for a Raspberry Pi."""

import re
import subprocess

import pytest
from helpers import BINARIES, ROOT

TOOL = BINARIES.with_name("debug") / "sprocket"
WIRINGS = re.findall(r"(?ms)^```toml\n(.*?)^```", (ROOT / "docs/parts.md").read_text())


@pytest.mark.parametrize("table", WIRINGS, ids=lambda table: table.split()[0])
def test_a_parts_wiring_has_no_mistake(table, tmp_path):
    (tmp_path / "wiring.toml").write_text(f'format = 1\nboard = "raspberry-pi-4b"\n{table}')
    done = subprocess.run([TOOL, "check", tmp_path / "wiring.toml"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
