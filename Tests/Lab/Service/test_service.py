"""Packages under real systemd: their life from install to purge, and every way in which a service can die."""

import json
import re
import signal
import subprocess

import pytest
from bench import BRAKE, PUMP, RELAY, SENSOR, TRACING, Chip
from helpers import BINARIES, until
from service import Service


def exposure(guest, name):
    return float(re.search(r"exposure level .*: (\d+\.\d)", guest.run(f"systemd-analyze security {name}"))[1])


def test_counter_from_install_through_upgrade_and_rollback_to_purge(guest, chip, adapter):
    listing = "find /etc /usr /var/lib /run/counter* -name '*counter*' ! -name '*.ph' 2>/dev/null || true"
    assert guest.run(listing) == ""
    assert "usbserial" not in guest.run("cat /proc/modules")
    counter = Service(guest, "counter")
    counter.install()
    pid = counter.wait_until_running()
    status = guest.run(f"cat /proc/{pid}/status")
    assert int(re.search(r"Uid:\s+(\d+)", status)[1]) > 60000
    assert re.search(r"CapEff:\s+0+\n", status)
    assert guest.run("systemctl is-enabled counter") == "enabled"
    assert guest.run("systemd-analyze verify counter.service") == ""
    assert exposure(guest, "counter") <= 1.5

    ftdi = adapter("LATE")
    ftdi.plug()
    counter.wait_for("opened")
    assert ftdi.peer.ask("inc") == "count 1"
    assert chip.levels(2) == [0, 1]
    assert "ID_MM_DEVICE_IGNORE=1" in guest.run("udevadm info /dev/ttyUSB0")
    findings = guest.run(f"""
        cp /usr/bin/sleep /run/ModemManager; /run/ModemManager 600 & modem=$!
        sprocket doctor --board {counter.wiring} || true; kill $modem
    """)
    assert "has /dev/ttyUSB0 open" in findings
    assert "ModemManager" not in findings

    guest.run(f"sed -i 's/line = 2/line = 9/' {counter.wiring}")
    edited = guest.run(f"cat {counter.wiring}")
    counter.install("1.1")
    pid = counter.wait_until_running(other_than=pid)
    counter.wait_for("opened")
    assert guest.run(f"cat {counter.wiring}") == edited
    assert ftdi.peer.ask("inc") == "count 1"
    assert chip.levels(9) == [0, 1]

    # That version was packaged with --realtime and --network. Only the loop's thread has the priority.
    assert guest.run("systemd-analyze verify counter.service") == ""
    assert guest.run(f"ps -L -o cls=,rtprio= -p {pid}").split().count("FF") == 1
    assert int(guest.run(f"awk '/VmLck/ {{ print $2 }}' /proc/{pid}/status")) > 5000
    assert "AF_INET6" in counter.show("RestrictAddressFamilies")

    # A package that was cut short in copying fails only after the service has been stopped for it.
    guest.run("head -c -100000 /opt/lab/counter_1.0_amd64.deb >/run/short.deb")
    assert guest.attempt("dpkg -i /run/short.deb")[0] == 1
    assert guest.run("dpkg-query -W -f '${Version} ${db:Status-Status}' counter") == "1.1 installed"
    pid = counter.wait_until_running(other_than=pid)

    counter.install("1.0")
    pid = counter.wait_until_running(other_than=pid)
    assert "FF" not in guest.run(f"ps -L -o cls= -p {pid}")

    guest.run("dpkg --remove counter")
    assert guest.attempt("pgrep -x counter")[0] == 1
    assert guest.run(f"cat {counter.wiring}") == edited
    counter.purge()
    assert guest.run(listing) == ""


@pytest.fixture(scope="module")
def installed(guest):
    """With no chip yet, the service cannot start, and the install must succeed all the same."""
    rig = Service(guest, "rig")
    assert "has not started" in rig.install()
    guest.run("systemctl stop rig")
    yield rig
    rig.purge()


@pytest.fixture
def rig(guest, installed, chip, uart):
    guest.run("systemctl start rig")
    installed.wait_for("status connected")
    uart.do("reverse 1")
    yield installed
    guest.run("systemctl stop rig")


def test_ready_comes_after_the_seed_is_on_the_pins(rig, chip):
    ready = int(rig.show("ActiveEnterTimestampMonotonic")) / 1e6
    assert chip.writes(PUMP)[0].level == 1
    assert chip.writes(PUMP)[0].time < ready


def test_a_start_before_udev_has_set_up_the_chip_says_so_and_is_tried_again(guest, installed):
    guest.run("udevadm control --stop-exec-queue")
    chip = Chip(guest, "lab", waits_for_udev=False)
    try:
        assert guest.attempt("systemctl start rig")[0] != 0
        log = guest.run("journalctl --sync; journalctl -u rig -p err -o cat")
        assert f"{chip.device} yet: udev has not set it up" in log
        assert "add a udev rule" not in log
        guest.run("udevadm control --start-exec-queue")
        installed.wait_until_running()
    finally:
        guest.run("udevadm control --start-exec-queue; systemctl stop rig")
        chip.destroy()


def test_the_status_line_the_watchdog_and_the_journal(guest, rig, uart):
    uart.do("duty 50")
    until(lambda: rig.show("StatusText") == "lamp at 0.5", "the status line")
    uart.do("duty 0")
    pid, fed = rig.show("MainPID"), int(rig.show("WatchdogTimestampMonotonic"))
    until(lambda: int(rig.show("WatchdogTimestampMonotonic")) > fed + 6_000_000, "more than a watchdog's period")
    assert rig.show("MainPID") == pid

    uart.do("complain 1000")
    until(lambda: rig.journal().count("the same complaint") >= 5, "the complaints")
    assert rig.journal("-p err..err").splitlines() == ["the same complaint"] * 5
    assert "status connected" in rig.journal("-p info..info")
    guest.run("systemctl stop rig")
    assert rig.show("Result") == "success"
    assert "held back 995 more like this: the same complaint" in guest.run(
        "journalctl --sync; journalctl -u rig -p err"
    )


def test_the_wall_clock_can_be_asked_about_synchronisation(guest, rig):
    pid = rig.show("MainPID")
    trace = guest.run(f"""
        : >/run/calls; strace -f -e trace=adjtimex,clock_adjtime -o /run/calls -p {pid} 2>/dev/null &
        for _ in $(seq 60); do date -s '+1 second' >/dev/null; sleep 0.5; ! grep -q = /run/calls || break; done
        kill $!; wait $! || true; cat /run/calls
    """)
    assert re.search(r"adjtime.*= \d", trace), trace


def assert_went_safe_and_came_back(chip):
    # The relay is active-low, and the brake is safe when on.
    assert [chip.levels(line) for line in (PUMP, RELAY, BRAKE)] == [[1, 0, 1], [1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize("death", ["SIGKILL", "fatal", "spin", "spin-deaf"])
def test_outputs_go_safe_and_the_service_comes_back(guest, rig, chip, uart, death):
    pid = rig.show("MainPID")
    if death == "SIGKILL":
        guest.run(f"kill -KILL {pid}")
    else:
        uart.send(f"{death}\n".encode())
    rig.wait_until_running(other_than=pid)
    rig.wait_for("status connected")
    assert_went_safe_and_came_back(chip)
    uart.do("hello")


def test_a_child_that_ignores_sigterm_does_not_hold_back_the_safe_state(guest, rig, chip):
    pid, members = rig.show("MainPID"), f"/sys/fs/cgroup{rig.show('ControlGroup')}/cgroup.procs"
    child = guest.run(f"trap '' TERM; sleep 100 >/dev/null 2>&1 & echo $! >{members}; echo $!")
    assert child in guest.read(members).split()
    guest.run(f"echo killed >{TRACING}/trace_marker; kill -KILL {pid}")
    until(lambda: chip.levels(PUMP)[:2] == [1, 0], "the safe level")
    killed = float(re.search(r"([\d.]+): tracing_mark_write: killed", guest.read(f"{TRACING}/trace"))[1])
    # Not a measure of speed: waiting for the child would take the unit's full 30 s.
    assert next(write.time for write in chip.writes(PUMP) if write.level == 0) - killed < 15
    rig.wait_until_running(other_than=pid)


@pytest.mark.parametrize("edit", ["echo '[broken' >>", "sed -i 's/line = 1 /line = 11, safe = \"hold\" /'"])
def test_after_sigkill_the_levels_are_those_of_the_run_and_not_of_the_file(guest, rig, chip, edit):
    pid = rig.show("MainPID")
    guest.run(f"cp {rig.wiring} /run/good.toml; {edit} {rig.wiring}; : >{TRACING}/trace; kill -KILL {pid}")
    try:
        until(lambda: chip.levels(PUMP) == [0] and chip.levels(BRAKE)[:1] == [1], "the safe levels")
        assert chip.levels(RELAY) == [1]
        if "broken" in edit:
            until(lambda: "wiring.toml:" in guest.run("journalctl -u rig -p err -o cat"), "the file's error")
    finally:
        guest.run(f"cp /run/good.toml {rig.wiring}")
    rig.wait_until_running(other_than=pid)
    if "broken" in edit:
        assert chip.levels(PUMP) == [0, 1]


def test_a_full_disk_and_a_read_only_one_are_events(guest, installed, chip, uart):
    folder = "/var/lib/private/rig"
    guest.run(f"mount -t tmpfs -o size=256k none {folder}; systemctl start rig")
    try:
        installed.wait_for("status connected")
        guest.attempt(f"cat /dev/zero >{folder}/filler")
        uart.do("store 1")
        installed.wait_for("stored diskFull")
        guest.run(f"rm {folder}/filler; mount -o remount,ro {folder}")
        installed.wait_for("stored diskReadOnly")
        guest.run(f"mount -o remount,rw {folder}")
        assert uart.line() == "saved 1"
    finally:
        guest.run(f"systemctl stop rig; umount {folder}")


@pytest.mark.parametrize(("command", "ending"), [("index 3", "the app trapped"), ("spin", None)])
def test_a_crash_leaves_a_recording_that_the_host_replays(guest, rig, chip, uart, tmp_path, command, ending):
    assert re.search(r"isReversed +true", guest.run("sprocket status rig"))
    assert "closed to other users" in guest.attempt("setpriv --reuid=nobody --clear-groups sprocket status rig")[1]
    guest.run("rm -rf /var/lib/rig/crashes")
    chip.drive(SENSOR, True)
    rig.wait_for("sensor change true")
    pid = rig.show("MainPID")
    uart.send(f"{command}\n".encode())
    rig.wait_until_running(other_than=pid)

    saved = tmp_path / "crash.jsonl"
    saved.write_text(guest.run("cat /var/lib/rig/crashes/crash-0001.jsonl") + "\n")
    entries = [json.loads(line) for line in saved.read_text().splitlines()]
    last = [entry for entry in entries if entry["type"] == "event"][-1]
    assert last["event"] == {"console": {"received": command}}
    assert [entry["on"] for entry in entries if entry.get("pin") == "sensor"] == [True]
    # Only the child process that the saving starts, inside the unit's sandbox, can work these out.
    assert "changes" in [entry for entry in entries if entry["type"] == "event"][-2]
    assert entries[-1]["signal"] == (signal.SIGILL if ending else signal.SIGABRT)
    if ending:
        replay = subprocess.run([BINARIES / "TestRig", "--replay", saved], capture_output=True, text=True)
        assert replay.returncode == -signal.SIGILL
        assert f"{ending}, at event {last['n']}," in replay.stderr
