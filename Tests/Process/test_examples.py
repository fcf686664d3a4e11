"""The examples that need no port."""

import subprocess

from helpers import PATIENCE


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True).stdout.splitlines()


def test_levels_meet_in_the_middle_and_it_exits(binaries):
    frames = [f"{10 + (step + 1) // 2} {20 - step // 2}" for step in range(11)]
    assert frames[-1] == "15 15"
    for _ in range(20):
        assert output(binaries / "levels") == frames


def test_marquee_plays_a_script(binaries, tmp_path):
    (tmp_path / "script").write_text("0s press right\n500ms press left\n2s end\n")
    lines = output(binaries / "marquee", "--simulate", "--script", tmp_path / "script")
    assert [line.split()[1] for line in lines if line.endswith(" on")] == ["led0", "led1", "led2", "led1", "led0"]
