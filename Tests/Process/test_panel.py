"""The --simulate panel, in tmux."""

import os
import re
import shlex
import signal
import subprocess

import pytest
from helpers import ROOT, until


class Screen:
    def __init__(self, folder, command):
        self.folder = folder
        script = (
            f"stty -g >before; sh -c 'echo $$ >pid; exec \"$0\" --simulate' {shlex.quote(str(command))}; "
            'echo "status $?"; stty -g >after; echo finished; read -r _'
        )
        self.tmux("new-session", "-d", "-x", "90", "-y", "36", "-c", folder, "bash", "-c", "trap : INT; " + script)

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.folder / "tmux", *arguments]
        environment = os.environ | {"LANG": "C.UTF-8", "SWIFT_BACKTRACE": "enable=no"}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout.decode()

    def see(self, pattern):
        until(lambda: re.search(pattern, self.tmux("capture-pane", "-p")), f"{pattern!r} on the screen")

    def type(self, *keys):
        self.tmux("send-keys", *keys)

    def assert_restored(self):
        self.see("finished")
        assert (self.folder / "after").read_text() == (self.folder / "before").read_text()
        assert self.tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}").split() == ["0", "1", "1"]


@pytest.fixture
def panel(binaries, tmp_path):
    screens = []

    def open_panel(app):
        screens.append(Screen(tmp_path, binaries / app))
        screens[0].see("simulated")
        return screens[0]

    yield open_panel
    for screen in screens:
        screen.tmux("kill-server")


def test_keys_press_inputs_and_type_into_ports(panel):
    screen = panel("counter")
    screen.see("○ led +▁▁")
    screen.type("1")
    screen.see("● led +▁+█+")
    screen.type("Down", "Enter")
    screen.see(r"● down(.|\n)*count +0")
    screen.type("Down", "decq", "BSpace", "Enter")
    screen.see(r'<- "dec\\n"\n.*-> "count -1\\n"')
    screen.type("C-u")
    screen.see(r"unplugged(.|\n)*the device has gone")
    screen.tmux("resize-window", "-x", "20", "-y", "5")
    screen.see("›")
    screen.tmux("resize-window", "-x", "90", "-y", "36")
    screen.type("Down", "q")
    screen.see("status 0")
    screen.assert_restored()


def test_a_world_runs_faster_pauses_and_takes_a_fault_and_a_control(panel):
    screen = panel("cooler")
    screen.type("+", "+", "+")
    screen.see(r"×600(.|\n)*celsius +24\.9")
    screen.type("c")
    screen.see(r"temperature +unknown(.|\n)*● dead-sensor(.|\n)*duty 100")
    screen.type("p")
    screen.see("paused")
    screen.type("Down", "Enter", "31", "Enter")
    screen.see("set-point +31 °C")
    screen.type("q")
    screen.see("status 0")
    screen.assert_restored()


@pytest.mark.parametrize(
    "ending", ["C-c", signal.SIGTERM, signal.SIGQUIT, signal.SIGSEGV, "fatal", "recurse", "libc-exit"]
)
def test_the_terminal_is_restored_however_the_app_ends(panel, ending):
    screen = panel("TestRig")
    if isinstance(ending, signal.Signals):
        os.kill(int((screen.folder / "pid").read_text()), ending)
    elif ending == "C-c":
        screen.type(ending)
    else:
        screen.type("Up", ending, "Enter")
    screen.assert_restored()
    if ending == "fatal":
        screen.see("Fatal error: planted")


def test_the_demo_shows_the_greenhouse_watering(binaries, tmp_path):
    launcher = tmp_path / "demo"
    launcher.write_text(f"#!/bin/sh\nexec {shlex.join([str(ROOT / 'scripts/demo'), str(binaries / 'greenhouse')])}\n")
    launcher.chmod(0o755)
    screen = Screen(tmp_path, launcher)
    try:
        screen.see(r"● zone1(.|\n)*● pump")
        screen.type("q")
        screen.see("status 0")
        screen.assert_restored()
    finally:
        screen.tmux("kill-server")
