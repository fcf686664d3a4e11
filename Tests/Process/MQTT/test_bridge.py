"""The bridge in fair weather: `cooler`, odd names, recordings, and a fleet."""

import json
import re
import subprocess

import pytest
from helpers import BINARIES, ROOT, until
from mqtt import wiring

SIMULATED = ["--simulate", "--real", "home"]


def cooler(port, name):
    table = f'[mqtt.home]\nhost = "127.0.0.1"\nport = {port}\n' + (f'id = "{name}"\n' if name else "")
    return (ROOT / "boards/wiring/cooler.toml").read_text() + table


def test_a_simulated_cooler_is_seen_and_set_through_a_real_broker(broker, launch):
    watcher = broker.start().watch()
    app = launch(cooler(broker.port, None), program="cooler", flags=SIMULATED)
    status = until(lambda: [heard.topic for heard in watcher.heard if heard.payload == "online"], "the app")[0]
    assert re.fullmatch("sprocket/cooler-[0-9a-f]{8}/status", status)
    topics = status.removesuffix("/status")
    until(lambda: [float(text) for text in watcher.payloads(f"{topics}/temperature") if text != "None"], "a reading")
    watcher.publish(f"{topics}/set-point/set", "12.5")
    watcher.wait_for(f"{topics}/set-point", "12.5")
    assert app.tool("get", "set-point") == "12.5\n"
    assert "warning" not in app.log()


def test_without_real_a_simulation_leaves_the_broker_alone(broker, launch):
    app = launch(cooler(broker.start().port, "cellar"), program="cooler", flags=["--simulate"])
    app.wait_for("connected to MQTT broker 'home' (simulated)")
    assert "New connection" not in broker.running.log()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--real", "home"], "goes with --simulate"),
        (["--simulate", "--real", "hom"], "give 'home'"),
        (["--simulate", "--real", "door"], "is a pin"),
        ([*SIMULATED, "--script", "any"], "virtual time"),
    ],
)
def test_a_wrong_use_of_real_is_explained(broker, launch, flags, words):
    app = launch(wiring(broker.port), flags=flags)
    assert app.wait() == 64
    assert words in app.log()


def test_names_and_text_stay_text(broker, launch):
    watcher = broker.start().watch()
    launch(wiring(broker.port))
    watcher.wait_for("sprocket/rig/status", "online")
    text = '"}, {{ 1 }} \\ #/+ ü'
    watcher.publish("sprocket/rig/label/set", text)
    watcher.wait_for('sprocket/rig/a%2Fb%2B%23%25"{{ü}}', text)
    assert watcher.payloads("sprocket/rig/status") == ["online"]
    assert watcher.payloads("sprocket/rig/%73tatus") == ["eco"]
    components = json.loads(broker.retained("homeassistant/device/rig/config"))["components"]
    assert 'A/b+#%"{{ü}}' in [entity["name"] for entity in components.values()]
    assert all(re.fullmatch(r"[\w-]+", key, re.ASCII) for key in components)


def test_a_run_with_commands_and_messages_replays(broker, launch, tmp_path):
    watcher = broker.start().watch()
    app = launch(wiring(broker.port), flags=["--record", tmp_path / "run.jsonl"])
    watcher.wait_for("sprocket/rig/status", "online")
    for name, value in [("set-point", "9"), ("start", "7:15"), ("mode", "none"), ("ring", "PRESS"), ("minutes", "0")]:
        watcher.publish(f"sprocket/rig/{name}/set", value)
    watcher.publish("rig/echo", b"\xff\0")
    app.wait_until(commands=4, received=1)
    app.process.terminate()
    assert app.wait() == 0
    replay = subprocess.run([BINARIES / "MQTTRig", "--replay", tmp_path / "run.jsonl"], capture_output=True, text=True)
    assert replay.returncode == 0, replay.stdout + replay.stderr
    lines = [json.loads(line) for line in (tmp_path / "run.jsonl").read_text().splitlines()]
    assert [line["sent"] for line in lines if "sent" in line] == ["rig/echoed \xff\0\n"]
    assert sum(line.get("wire", "").endswith(" control") for line in lines) == 4


def test_only_an_app_that_imports_the_bridge_links_the_library(binaries):
    def links(name):
        return "libmosquitto" in subprocess.check_output(["ldd", binaries / name], text=True)

    assert (links("cooler"), links("counter"), links("pump")) == (True, False, False)


def test_two_hundred_apps_come_back_after_a_restart_spread_out_in_time(broker, launch):
    def arrivals(watcher):
        return {heard.topic: heard.time for heard in watcher.heard if heard.payload == "online"}

    watcher = broker.start().watch("sprocket/+/status")
    for number in range(200):
        launch(cooler(broker.port, f"cooler{number}"), program="cooler", flags=SIMULATED)
    until(lambda: len(arrivals(watcher)) == 200, "all to connect")
    broker.restart()
    watcher = broker.watch("sprocket/+/status")
    until(lambda: len(arrivals(watcher)) == 200, "all to come back")
    times = sorted(arrivals(watcher).values())
    busiest = max(sum(first <= time < first + 0.1 for time in times) for first in times)
    print(f"200 came back within {times[-1] - times[0]:.2f} s, and at most {busiest} in a tenth of a second")
    # Their pauses are from 0.5 to 2 s.
    assert times[-10] - times[10] > 0.75
