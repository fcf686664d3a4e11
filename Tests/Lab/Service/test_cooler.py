"""`cooler` in its own unit, with a model of an SHT3x for its air and the kernel's trace of its fan."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from bench import App
from buses import Buses
from fan import add_fan, settings, wait_for_duty
from helpers import BINARIES, ROOT, until
from mqtt import Authority
from service import Service

pytestmark = pytest.mark.long


def set_air(buses, celsius, **faults):
    buses.put("sht3x", i2c=[0x44], celsius=celsius, humidity=50, **faults)


@pytest.fixture(scope="module")
def buses(guest):
    """i2c-dev is left for the unit to load, and the PWM chip's permissions for the package to set."""
    buses = Buses(guest)
    add_fan(guest)
    return buses


@pytest.fixture(scope="module")
def installed(guest, buses):
    cooler = Service(guest, "cooler")
    cooler.install()
    return cooler


@pytest.fixture
def cooler(guest, buses, installed):
    """At half speed, which only a reading can cause."""
    set_air(buses, 25)
    # A start that fails, as one may before udev has run, is made again by systemd.
    guest.run("systemctl start --no-block cooler")
    installed.wait_until_running()
    wait_for_duty(guest, 0.5)
    return installed


def test_the_fan_follows_the_air_from_inside_the_hardened_unit(guest, buses, cooler):
    status = guest.read(f"/proc/{cooler.show('MainPID')}/status")
    assert int(re.search(r"Uid:\s+(\d+)", status)[1]) > 60000
    assert re.search(r"CapEff:\s+0+\n", status)
    assert cooler.show("DevicePolicy") == "closed"
    assert guest.run("systemd-analyze verify cooler.service") == ""
    for celsius, share in [(20, 0), (30, 1), (-10, 0)]:
        set_air(buses, celsius)
        wait_for_duty(guest, share)
    set_air(buses, -10, corrupt=1)
    wait_for_duty(guest, 1)


@pytest.mark.parametrize("name", ["TERM", "SEGV", "STOP", "KILL"])
def test_the_fan_stops_however_the_app_ends(guest, cooler, name):
    pid, before = cooler.show("MainPID"), len(settings(guest))
    guest.run(f"kill -{name} {pid}")
    cooler.wait_until_running(other_than=pid)
    restart = int(cooler.show("ExecMainStartTimestampMonotonic")) / 1e6
    ending = [setting for setting in settings(guest)[before:] if setting.time < restart]
    # A channel that is disabled has no defined level.
    assert [(setting.duty, setting.is_enabled) for setting in ending[-1:]] == [(0, True)]
    if name in ("TERM", "SEGV"):
        assert next(setting for setting in ending if setting.duty == 0).process == pid, "it was left to --safe-state"
    wait_for_duty(guest, 0.5)


def test_a_stuck_bus_is_no_reading_and_holds_up_neither_the_watchdog_nor_a_stop(guest, buses, cooler):
    pid = cooler.show("MainPID")
    set_air(buses, 25, is_stuck=True)
    wait_for_duty(guest, 1)
    fed = cooler.show("WatchdogTimestampMonotonic")
    until(lambda: cooler.show("WatchdogTimestampMonotonic") != fed, "the watchdog to be fed")
    assert cooler.show("MainPID") == pid
    guest.run("systemctl stop cooler")
    assert cooler.show("Result") == "success"
    assert settings(guest)[-1].duty == 0


def test_it_reaches_a_broker_over_tls_with_a_password_that_only_root_can_read(guest, buses, cooler, tmp_path):
    cooler.wait_for("cannot read its password from /etc/cooler/mqtt-password")
    authority = Authority(tmp_path / "authority")
    certificate, key = [Path(line.split()[1]) for line in authority.listener(valid_in_seconds=-3600)[:2]]
    guest.write("/etc/cooler/ca.crt", authority.certificate.read_text())
    guest.write("/etc/mosquitto/certs/broker.crt", certificate.read_text())
    guest.write("/etc/mosquitto/certs/broker.key", key.read_text())
    config = "listener 8883 127.0.0.1\npassword_file /etc/mosquitto/passwords\n"
    config += "certfile /etc/mosquitto/certs/broker.crt\nkeyfile /etc/mosquitto/certs/broker.key\n"
    guest.write("/etc/mosquitto/conf.d/sprocket.conf", config)
    guest.run("""
        mosquitto_passwd -c -b /etc/mosquitto/passwords cooler s3cret
        chown mosquitto /etc/mosquitto/passwords; chmod 644 /etc/cooler/ca.crt /etc/mosquitto/certs/broker.*
        (umask 077; echo s3cret >/etc/cooler/mqtt-password)
        systemctl start mosquitto; systemctl restart cooler
    """)
    client = "-h 127.0.0.1 -p 8883 --cafile /etc/cooler/ca.crt -u cooler -P s3cret"

    def expect(name, value):
        until(
            lambda: guest.run(f"mosquitto_sub {client} -C 1 -t sprocket/lab/{name}") == value, f"{name} to be {value}"
        )

    try:
        cooler.wait_for("connected to MQTT broker 'home' (127.0.0.1:8883) as 'lab'")
        expect("status", "online")
        expect("temperature", "25")
        guest.run(f"mosquitto_pub {client} -t sprocket/lab/set-point/set -m 17.5")
        wait_for_duty(guest, 0.75)
        guest.run("sprocket set cooler set-point 20")
        expect("set-point", "20")
        refused = guest.run("! setpriv --reuid 65534 --regid 65534 --clear-groups sprocket set cooler set-point 9 2>&1")
        assert "closed to other users" in refused
        assert "s3cret" not in guest.run("journalctl -u cooler; systemctl cat cooler")
        guest.run("systemctl stop cooler")
        expect("status", "offline")
    finally:
        guest.run("systemctl stop mosquitto")


def test_a_recording_replays_on_the_host(guest, buses, cooler, tmp_path):
    guest.run("systemctl stop cooler; mkdir /run/recorded")
    wait_for_duty(guest, 0)
    wiring = (ROOT / "Tests/Lab/wiring/cooler.toml").read_text()
    app = App(guest, "cooler --record /run/recorded/run.jsonl", wiring, prefix="STATE_DIRECTORY=/run/recorded")
    try:
        wait_for_duty(guest, 0.5)
        buses.clear()
        wait_for_duty(guest, 1)
        set_air(buses, 22.5)
        wait_for_duty(guest, 0.25)
        app.signal("TERM")
        assert app.wait() == 0, app.log()
    finally:
        app.kill()

    saved = tmp_path / "run.jsonl"
    saved.write_text(guest.read("/run/recorded/run.jsonl") + "\n")
    assert sum(json.loads(line).get("type") == "event" for line in saved.read_text().splitlines()) >= 3
    replay = subprocess.run([BINARIES / "cooler", "--replay", saved], capture_output=True, text=True)
    assert replay.returncode == 0, replay.stdout + replay.stderr
