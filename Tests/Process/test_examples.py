"""The examples that need no port."""

import subprocess

from helpers import PATIENCE, ROOT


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


def test_check_refuses_a_setting_that_the_app_cannot_work_with(binaries, tmp_path):
    pins = "".join(f'pins.{name}.pin = "virtual"\n' for name in ["low-float", "high-float", "pump-a", "pump-b"])
    wiring = f'format = 1\napp.alarm-command = []\n{pins}ports.meter.device = "{tmp_path}/tty"\n'
    (tmp_path / "wiring.toml").write_text(wiring)
    command = [binaries / "pump", "--check", "--board", "wiring.toml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 78
    assert "wiring.toml:2:21: error: 'alarm-command' cannot be" in done.stderr
    assert "fix: give a program" in done.stderr


def play(binaries, tmp_path, app, script, *flags):
    (tmp_path / "script").write_text(script)
    wiring = ROOT / f"boards/wiring/{app}.toml"
    return output(binaries / app, "--simulate", "--board", wiring, "--script", tmp_path / "script", *flags)


def test_pump_regulates_by_itself_unless_its_world_is_left_out(binaries, tmp_path):
    def starts(*flags):
        lines = play(binaries, tmp_path, "pump", "5min end\n", *flags)
        return [line.split()[1] for line in lines if line.endswith(" on")]

    assert starts() == ["pump-a", "pump-b", "pump-a"]
    assert starts("--no-world") == []


def test_cooler_regulates_by_itself_and_keeps_its_set_point_through_a_power_cut(binaries, tmp_path):
    def last_duty(script):
        duties = [line for line in play(binaries, tmp_path, "cooler", script) if " fan duty " in line]
        # The very last is the safe duty.
        return float(duties[-2].split()[-1].removesuffix("%"))

    assert 48 < last_duty("1h end\n") < 51
    assert 20 < last_duty("0s set set-point 30\n5min cut power for 1min\n1h end\n") < 21.5
    assert last_duty("1min fault dead-sensor on\n2min end\n") == 100
