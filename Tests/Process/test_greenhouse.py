"""`greenhouse` as a simulated process. Tests/ExampleTests has its behaviours one by one."""

import subprocess

from helpers import PATIENCE, ROOT

DAY = 86_400


def run(binaries, *flags):
    done = subprocess.run([binaries / "greenhouse", *flags], capture_output=True, text=True, timeout=10 * PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout


def play(binaries, script, *flags):
    """When each output, and each control that is a flag, went on."""
    shown = run(binaries, "--simulate", "--board", ROOT / "boards/wiring/greenhouse.toml", "--script", script, *flags)
    starts = {}
    for time, name, *rest in map(str.split, shown.splitlines()):
        if rest[-1] == "on":
            starts.setdefault(name, []).append(float(time.removesuffix("s")))
    return starts


def test_a_week_waters_and_vents_and_its_recording_replays(binaries, tmp_path):
    (tmp_path / "script").write_text("7d end\n")
    starts = play(binaries, tmp_path / "script", "--record", tmp_path / "week.jsonl")
    turns = [len(starts.get(f"zone{zone}", [])) for zone in (1, 2, 3, 4)]
    # The beds dry at different rates, so the later ones are skipped more often.
    assert 7 >= turns[0] > turns[1] > turns[2] >= turns[3] >= 1
    assert len(starts["pump"]) == sum(turns)
    assert all(6 * 3600 < time % DAY < 6.5 * 3600 for time in starts["pump"])
    for motor, hours in [("vent-open", range(6, 13)), ("vent-close", range(13, 22))]:
        assert [time // DAY for time in starts[motor]] == list(range(7))
        assert all(time % DAY // 3600 in hours for time in starts[motor])
    assert len(starts["fan-power"]) == 7, "its relay must not chatter"
    assert not {"leak", "no-flow", "vent-jammed", "frost"} & set(starts)
    assert "no frame differs" in run(binaries, "--replay", tmp_path / "week.jsonl")


def test_the_demo_shows_what_its_comments_say(binaries):
    starts = play(binaries, ROOT / "scripts/greenhouse-demo.script")
    assert {"zone1", "zone2", "zone4", "pump", "vent-open", "vent-close", "fan-power", "no-flow"} <= set(starts)
    assert "zone3" not in starts
