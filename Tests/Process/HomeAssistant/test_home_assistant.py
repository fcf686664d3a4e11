"""The real Home Assistant is the judge of discovery."""

import json
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, until
from mqtt import wiring

ENTITIES = {
    "sensor.rig_temperature": "unknown",
    "binary_sensor.rig_open": "off",
    "sensor.rig_status": "eco",
    "sensor.rig_a_b_u": "hall",
    "number.rig_measure": "0",
    "number.rig_set_point": "20",
    "number.rig_minutes": "5",
    "select.rig_mode": "eco",
    "switch.rig_door": "off",
    "text.rig_label": "hall",
    "time.rig_start": "06:00:00",
    "button.rig_ring": "unknown",
    "button.rig_fail": "unknown",
    "button.rig_hang": "unknown",
    "event.rig_bell": "unknown",
}
DROPPED = {"button.rig_hang", "number.rig_minutes"}


class HomeAssistant:
    def __init__(self, port, folder):
        folder.mkdir()
        python = subprocess.check_output([ROOT / "scripts/home-assistant"], text=True).strip()
        self.command = [python, Path(__file__).with_name("ha_judge.py"), str(port), folder]
        self.process = None
        self.complaints = []

    def start(self):
        self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.read()
        assert self.report["version"] == "2026.12.2"

    def stop(self):
        if self.process:
            self.process.stdin.close()
            assert self.process.wait() == 0
        self.process = None

    def read(self):
        self.report = json.loads(self.process.stdout.readline())
        self.complaints += self.report["complaints"] + self.report["repairs"]
        return self.report

    def ask(self, **request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return self.read()

    def call(self, service, entity, **data):
        self.ask(call=service, data={"entity_id": entity, **data})

    def states(self):
        return {name: entity["state"] for name, entity in self.ask()["entities"].items()}

    def expect(self, states):
        try:
            until(lambda: states.items() <= self.states().items(), "Home Assistant")
        finally:
            assert {name: self.states().get(name) for name in states} == states, self.complaints

    def attributes(self, entity):
        return self.report["entities"][entity]["attributes"]


@pytest.fixture
def judge(broker, tmp_path):
    judge = HomeAssistant(broker.start().port, tmp_path / "home-assistant")
    yield judge
    judge.stop()
    assert judge.complaints == []


def test_it_finds_every_type_of_control_and_sets_each(broker, launch, judge):
    app = launch(wiring(broker.port))
    judge.start()
    judge.expect(ENTITIES)
    assert set(judge.states()) == set(ENTITIES)
    assert [(device["name"], device["model"]) for device in judge.report["devices"]] == [("rig", "MQTTRig")]
    measured = {"device_class": "temperature", "unit_of_measurement": "°C", "state_class": "measurement"}
    assert measured.items() <= judge.attributes("sensor.rig_temperature").items()
    slider = {"min": 5, "max": 35, "step": 0.1, "mode": "slider", "unit_of_measurement": "°C"}
    assert slider.items() <= judge.attributes("number.rig_set_point").items()
    assert judge.attributes("binary_sensor.rig_open")["device_class"] == "opening"
    assert judge.attributes("sensor.rig_a_b_u")["friendly_name"] == 'rig A/b+#%"{{ü}}'

    text = '{{ 1 + 1 }} "ü" \\ #'
    judge.call("number.set_value", "number.rig_measure", value=-3.25)
    judge.call("number.set_value", "number.rig_set_point", value=18.5)
    judge.call("number.set_value", "number.rig_minutes", value=60)
    judge.call("select.select_option", "select.rig_mode", option="(none)")
    judge.call("switch.turn_on", "switch.rig_door")
    judge.call("text.set_value", "text.rig_label", value=text)
    judge.call("time.set_value", "time.rig_start", time="21:45:00")
    judge.call("button.press", "button.rig_ring")
    judge.expect(
        {
            "sensor.rig_temperature": "-3.25",
            "number.rig_set_point": "18.5",
            "number.rig_minutes": "60",
            "select.rig_mode": "(none)",
            "sensor.rig_status": "none",
            "switch.rig_door": "on",
            "binary_sensor.rig_open": "on",
            "text.rig_label": text,
            "sensor.rig_a_b_u": text,
            "time.rig_start": "21:45:00",
        }
    )
    until(lambda: judge.states() and judge.attributes("event.rig_bell")["event_type"] == "long", "the event")
    app.wait_until(commands=8, setPoint=18.5, minutes=60, mode="none", isOpen=True, label=text, start="21:45:00")

    judge.call("button.press", "button.rig_fail")
    judge.call("text.set_value", "text.rig_label", value="")
    judge.expect({"sensor.rig_temperature": "unknown", "text.rig_label": "", "sensor.rig_a_b_u": ""})


def test_it_accepts_every_unit_and_shows_two_boards_whole(broker, launch, judge):
    for name in ["rig", "other"]:
        launch(wiring(broker.port, name=name, settings="showsUnits = true"))
    judge.start()
    units = {f"sensor.rig_unit_{index}" for index in range(23)} | {f"number.rig_setting_{index}" for index in range(23)}
    names = {*ENTITIES, *units, *(f"binary_sensor.rig_flag_{index}" for index in range(5))}
    names |= {name.replace(".rig_", ".other_") for name in names}
    until(lambda: set(judge.states()) == names and "unavailable" not in judge.states().values(), "every entity")
    assert judge.attributes("sensor.rig_unit_13")["state_class"] == "total_increasing"
    assert len(judge.report["devices"]) == 2


def test_the_device_is_unavailable_after_sigkill_and_comes_back_after_each_restart(broker, launch, judge):
    judge.start()
    app = launch(wiring(broker.port))
    judge.expect(ENTITIES)
    app.process.kill()
    judge.expect(dict.fromkeys(ENTITIES, "unavailable"))
    app = launch(wiring(broker.port))
    judge.expect(ENTITIES)

    # With nothing retained, only the app's answer to the birth message can bring it back.
    judge.stop()
    watcher = broker.watch()
    for topic in {heard.topic for heard in watcher.heard if heard.is_retained} - {"sprocket/rig/status"}:
        watcher.publish(topic, "", retain=True)
    judge.start()
    judge.expect(ENTITIES)

    assert judge.complaints == []
    broker.stop()
    judge.expect(dict.fromkeys(ENTITIES, "unavailable"))
    app.tool("set", "set-point", "7")
    broker.start()
    judge.expect(ENTITIES | {"number.rig_set_point": "7"})
    judge.call("switch.turn_on", "switch.rig_door")
    judge.expect({"switch.rig_door": "on"})
    # It rightly complains of the broker's going.
    judge.complaints = [line for line in judge.complaints if "components.mqtt.client" not in line]


@pytest.mark.parametrize("is_running", [True, False], ids=["while it runs", "while it is stopped"])
def test_a_dropped_control_goes_away(broker, launch, judge, is_running):
    def upgrade(app):
        app.process.terminate()
        app.wait()
        return launch(wiring(broker.port, settings="isLater = true"))

    def expect_the_later_version():
        until(lambda: judge.states().get("sensor.rig_minutes") == "5", "the new entity")
        until(lambda: set(judge.ask()["registered"]) == set(ENTITIES) - DROPPED | {"sensor.rig_minutes"}, "the removal")

    app = launch(wiring(broker.port))
    judge.start()
    judge.expect(ENTITIES)
    if not is_running:
        judge.stop()
    app = upgrade(app)
    if is_running:
        expect_the_later_version()
        judge.stop()
    # What was dropped must be remembered through a restart of the app.
    until(lambda: broker.retained("sprocket/rig/status/dropped"), "the app to note what it dropped")
    upgrade(app).wait_until_connected()
    judge.start()
    until(lambda: broker.retained("sprocket/rig/status/dropped") is None, "the app to forget it")
    expect_the_later_version()


def test_all_of_the_greenhouse_is_there_and_can_be_worked(broker, launch, judge):
    text = (ROOT / "boards/wiring/greenhouse.toml").read_text() + f"port = {broker.port}\n"
    app = launch(text, program="greenhouse", flags=["--simulate", "--real", "home"])
    judge.start()
    judge.expect({"binary_sensor.greenhouse_leak": "off", "time.greenhouse_start": "06:00:00"})
    assert len(judge.states()) == len(
        json.loads(subprocess.check_output([*app.process.args[:3], "--describe"]))["controls"]
    )
    assert judge.attributes("sensor.greenhouse_water_used")["state_class"] == "total_increasing"
    judge.call("switch.turn_off", "switch.greenhouse_sunday")
    judge.call("number.set_value", "number.greenhouse_zone1_minutes", value=7)
    judge.call("button.press", "button.greenhouse_water_now")
    judge.expect(
        {
            "switch.greenhouse_sunday": "off",
            "number.greenhouse_zone1_minutes": "7",
            "sensor.greenhouse_watering": "zone 1",
            "sensor.greenhouse_flow": "12",
        }
    )
