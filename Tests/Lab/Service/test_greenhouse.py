"""`greenhouse` in its own unit, on the kernel's GPIO, I2C, PWM and 1-Wire, with pymodbus and Mosquitto."""

import json
import re
import struct
import subprocess

import pytest
import tomllib
from adapter import Adapter
from bench import Chip
from buses import Buses
from fan import add_fan, settings, wait_for_duty
from helpers import BINARIES, ROOT, until
from meter import Meter
from service import Service

pytestmark = pytest.mark.long

WIRING = tomllib.loads((ROOT / "boards/wiring/greenhouse.toml").read_text())
LINES = {name: int(pin["pin"].removeprefix("GPIO")) for name, pin in WIRING["pins"].items()}
OUTPUTS = ["pump", "zone1", "zone2", "zone3", "zone4", "vent-open", "vent-close", "fan-power"]
WET, DRY = 1.52, 2.48


class House:
    """What is round the app. Its flow meter pulses while the pump's line is high."""

    def __init__(self, guest):
        self.guest, self.service = guest, Service(guest, "greenhouse")
        self.chip, self.buses = Chip(guest, "lab", lines=28), Buses(guest)
        add_fan(guest)
        guest.run("modprobe -a w1_therm lab-w1; systemctl start mosquitto")
        self.set_air(20)
        self.buses.put("ads1115", i2c=[0x48], volts=[WET, DRY, WET, WET])
        self.buses.put("hd44780", i2c=[0x27], file="/run/lcd")
        for name in ["vent-closed", "flow-meter", "knob-a", "knob-b", "knob"]:
            self.drive(name, True)
        pulse = "; sleep 0.2; ".join(self.chip.pull(LINES["flow-meter"], level) for level in (False, True))
        pump = f"{self.chip.lines}/sim_gpio{LINES['pump']}/value"
        guest.run(f"while sleep 0.3; do if [ $(<{pump}) = 1 ]; then {pulse}; fi; done >/dev/null 2>&1 &")

    def set_air(self, celsius):
        self.buses.put("sht3x", i2c=[0x44], celsius=celsius, humidity=50)

    def drive(self, name, is_high):
        self.chip.drive(LINES[name], is_high)

    def writes(self):
        names = {LINES[name]: name for name in OUTPUTS}
        return [write._replace(line=names[write.line]) for write in self.chip.writes(*names)]

    def wait_for_outputs(self, *names):
        until(lambda: left_on(self.writes()) == set(names), f"{names} to be on")

    def wait_for_lcd(self, text):
        # The display has its own code for a degree sign.
        until(lambda: text in self.guest.run("tr '\\337' '*' </run/lcd"), f"{text!r} on the LCD")

    def published(self, topic):
        return self.guest.attempt(f"mosquitto_sub -h 127.0.0.1 -C 1 -W 5 -t {topic}")[1].strip()

    def expect(self, name, value):
        until(lambda: self.published(f"sprocket/greenhouse/{name}") == value, f"{name} to be {value}")

    def set(self, name, value):
        self.guest.run(f"mosquitto_pub -h 127.0.0.1 -t sprocket/greenhouse/{name}/set -m {value}")


def left_on(writes):
    return {line for line, level in {write.line: write.level for write in writes}.items() if level}


@pytest.fixture(scope="module")
def house(guest):
    house, adapter = House(guest), Adapter(guest, "METER", 1)
    with Meter(adapter, struct.unpack(">HH", struct.pack(">f", 1234.5)), "ir", WIRING["app"]["energy-register"]):
        adapter.plug()
        house.service.install()
        house.service.wait_until_running()
        house.expect("status", "online")
        # So that the time of day cannot start a watering.
        for day in ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]:
            house.set(day, "OFF")
        yield house


def test_it_reads_every_device_from_inside_the_hardened_unit(guest, house):
    status = guest.read(f"/proc/{house.service.show('MainPID')}/status")
    assert int(re.search(r"Uid:\s+(\d+)", status)[1]) > 60000
    assert re.search(r"CapEff:\s+0+\n", status)
    assert house.service.show("DevicePolicy") == "closed"
    assert guest.run("systemd-analyze verify greenhouse.service") == ""
    readings = {"temperature": "20", "outdoors": "25.06", "zone1-moisture": "80", "zone2-moisture": "20"}
    for name, value in (readings | {"energy": "1234.5", "frost": "OFF"}).items():
        house.expect(name, value)
    assert "zone4-wet-at" in house.published("homeassistant/device/greenhouse/config")
    house.wait_for_lcd("20*C vent shut\n0 L used")

    guest.run("echo 16 >/sys/module/lab_w1/parameters/raw")
    house.expect("frost", "ON")
    house.wait_for_lcd("! frost")
    guest.run("echo 160 >/sys/module/lab_w1/parameters/raw")
    house.expect("frost", "OFF")

    for is_high in (False, True):
        for name in ("knob-a", "knob-b"):
            house.drive(name, is_high)
    house.wait_for_lcd("reset\npress")


def test_the_vent_stops_at_its_switches_and_the_door_stops_the_fan(house):
    house.set_air(40)
    house.wait_for_outputs("vent-open", "fan-power")
    house.drive("vent-closed", False)
    house.drive("vent-opened", True)
    house.wait_for_outputs("fan-power")
    wait_for_duty(house.guest, 1)
    house.drive("door", True)
    house.wait_for_outputs()
    wait_for_duty(house.guest, 0)
    house.set_air(20)
    house.wait_for_outputs("vent-close")
    house.drive("door", False)
    house.drive("vent-opened", False)
    house.drive("vent-closed", True)
    house.wait_for_outputs()
    house.expect("vent-jammed", "OFF")


def test_after_sigkill_in_mid_watering_all_is_off_and_the_recording_replays(guest, house, tmp_path):
    def litres():
        return float(guest.run("sprocket get greenhouse water-used"))

    house.set("zone2-minutes", 30)
    house.set("water-now", "PRESS")
    house.wait_for_outputs("zone2", "pump")
    until(lambda: litres() > 1, "water to flow")
    house.set_air(40)
    house.wait_for_outputs("zone2", "pump", "vent-open", "fan-power")
    wait_for_duty(guest, 1)

    pid, before = house.service.show("MainPID"), house.writes()
    guest.run(f"kill -KILL {pid}")
    assert left_on(before) == {"zone2", "pump", "vent-open", "fan-power"}
    house.service.wait_until_running(other_than=pid)
    restart = int(house.service.show("ExecMainStartTimestampMonotonic")) / 1e6
    ending = [write for write in house.writes()[len(before) :] if write.time < restart]
    assert {(write.line, write.level) for write in ending} == {(name, 0) for name in OUTPUTS}
    order = [write.line for write in ending]
    assert order.index("pump") < order.index("zone2")
    fan = [setting for setting in settings(guest) if setting.time < restart][-1]
    assert (fan.duty, fan.is_enabled) == (0, True)

    # The next run has the settings, and goes on with the watering.
    house.wait_for_outputs("zone2", "pump", "vent-open", "fan-power")
    house.expect("zone2-minutes", "30")
    house.set("stop-watering", "PRESS")
    until(lambda: not left_on(house.writes()) & {"pump", "zone2"}, "the watering to stop")
    writes = house.writes()
    for count in range(len(writes) + 1):
        assert "pump" not in left_on(writes[:count]) or "zone2" in left_on(writes[:count])

    saved = tmp_path / "crash.jsonl"
    saved.write_text(guest.run("cat /var/lib/greenhouse/crashes/crash-0001.jsonl") + "\n")
    entries = [json.loads(line) for line in saved.read_text().splitlines()]
    assert [entry["on"] for entry in entries if entry.get("pin") == "pump"][-1]
    replay = subprocess.run([BINARIES / "greenhouse", "--replay", saved], capture_output=True, text=True)
    assert replay.returncode == 0, replay.stdout + replay.stderr
    assert "no frame differs" in replay.stdout + replay.stderr
