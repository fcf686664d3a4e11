"""Faults that other MQTT devices have had in the field. test_silent_peers.py has those of a silent broker."""

import json
import signal
import time

from helpers import until
from mqtt import wiring
from trials import assert_a_trial_gives

STATUS = "sprocket/rig/status"
CONFIG = "homeassistant/device/rig/config"
BRISK = 'keep-alive = "5s"'


def prove_caught_up(watcher, app, mark):
    """The app has dealt with all that the broker had for it before."""
    watcher.publish("rig/in/mark", mark)
    app.wait_until(lastReceived=mark)


def test_a_retained_command_is_never_reduced_and_a_live_one_is_reduced_once(broker, launch):
    watcher = broker.start().watch()
    watcher.publish("sprocket/rig/door/set", "ON", retain=True)
    app = launch(wiring(broker.port))
    watcher.wait_for(STATUS, "online")
    # A client with the app's id has the broker drop it.
    intruder = launch(wiring(broker.port))
    intruder.wait_until_connected()
    intruder.process.kill()
    app.wait_until_connected(2)
    until(lambda: broker.retained(STATUS) == "online", "the app to be back")
    prove_caught_up(watcher, app, "first")
    assert (app.frame()["commands"], app.frame()["isOpen"]) == (0, False)

    watcher.publish("sprocket/rig/door/set", "ON", retain=True)
    watcher.publish("sprocket/rig/ring/set", "", retain=True)
    prove_caught_up(watcher, app, "second")
    assert (app.frame()["commands"], app.frame()["isOpen"]) == (1, True)


def test_a_command_that_was_sent_during_an_outage_is_never_reduced(broker, launch):
    watcher = broker.start().watch()
    app = launch(wiring(broker.port, BRISK))
    watcher.wait_for(STATUS, "online")
    app.process.send_signal(signal.SIGSTOP)
    watcher.wait_for(STATUS, "offline")
    watcher.publish("sprocket/rig/door/set", "ON", qos=1)
    app.process.send_signal(signal.SIGCONT)
    watcher.wait_for(STATUS, "online", 2)
    prove_caught_up(watcher, app, "back")
    assert app.frame()["commands"] == 0


def test_a_command_that_reached_a_suspended_app_is_stale_when_it_resumes(broker, launch):
    watcher = broker.start().watch()
    app = launch(wiring(broker.port, BRISK))
    watcher.wait_for(STATUS, "online")
    app.process.send_signal(signal.SIGSTOP)
    until(lambda: all(app.field("State", task) == "T" for task in (app.proc / "task").iterdir()), "the app to stand")
    watcher.publish("sprocket/rig/door/set", "ON")
    watcher.wait_for(STATUS, "offline")
    app.process.send_signal(signal.SIGCONT)
    watcher.wait_for(STATUS, "online", 2)
    prove_caught_up(watcher, app, "back")
    assert app.frame()["commands"] == 0


def test_the_app_runs_with_no_broker_and_hears_of_each_change_but_no_output_moves(broker, launch):
    app = launch(wiring(broker.port))
    app.wait_until(links=[False])
    assert "nothing listens there" in app.log()
    app.tool("set", "door", "on")
    broker.start()
    app.wait_until(links=[False, True])
    broker.stop()
    app.wait_until(links=[False, True, False])
    door = next(pin for pin in app.status()["pins"] if pin["name"] == "door")
    assert (door["isOn"], door["changes"]) == (True, 1)
    assert app.status()["devices"][0]["disconnections"] == 1


def test_commands_work_after_the_broker_restarts(broker, launch):
    app = launch(wiring(broker.start().port))
    app.wait_until_connected()
    broker.restart()
    watcher = broker.watch()
    watcher.wait_for(STATUS, "online")
    watcher.publish("sprocket/rig/set-point/set", "7.5")
    watcher.wait_for("sprocket/rig/set-point", "7.5")


def test_a_silent_link_is_dropped_within_two_keep_alives(broker, launch):
    app = launch(wiring(broker.start().port, BRISK))

    def trial():
        drops = app.log().count("does not answer")
        app.wait_until_connected(drops + 1)
        broker.freeze()
        began = time.monotonic()
        app.wait_for("does not answer", drops + 1)
        broker.thaw()
        return time.monotonic() - began < 10

    assert_a_trial_gives(True, trial)


def test_a_quiet_link_is_kept(broker, launch):
    """The broker allows ten seconds, however many the app asks for."""
    broker.config = "max_keepalive 10\n" + broker.config
    watcher = broker.start().watch()
    brisk = launch(wiring(broker.port, BRISK, name="5s"))
    brisk.wait_until_connected()
    names = []

    # Mosquitto 2.0.21 wrongly drops about one such client in ten, just as its ping arrives (its issue 3286).
    def trial():
        names.append(f"1h-{len(names)}")
        app = launch(wiring(broker.port, 'keep-alive = "1h"', name=names[-1]))
        app.wait_until_connected()
        # Nothing but time can show this: by then the broker would have dropped either.
        until(lambda: app.status()["uptimeSeconds"] > 22, "two keep-alives")
        return app.frame()["links"]

    assert_a_trial_gives([True], trial)
    assert brisk.frame()["links"] == [True]
    for name in ["5s", names[-1]]:
        assert set(watcher.payloads(f"sprocket/{name}/status")) == {"online"}


def test_the_retained_status_is_right_however_the_app_or_the_broker_ends(broker, launch):
    def expect(status):
        until(lambda: broker.retained(STATUS) == status, f"the status to be {status}")

    broker.start()
    for ending in [signal.SIGTERM, signal.SIGKILL, signal.SIGSEGV]:
        app = launch(wiring(broker.port))
        expect("online")
        app.process.send_signal(ending)
        assert app.wait() == (0 if ending == signal.SIGTERM else -ending)
        expect("offline")

    app = launch(wiring(broker.port, BRISK))
    expect("online")
    broker.restart()
    expect("online")
    broker.watch().publish("sprocket/rig/hang/set", "PRESS")
    expect("offline")
    assert app.process.poll() is None


def test_two_boards_with_one_id_are_named_in_the_log_and_back_off(broker, launch):
    watcher = broker.start().watch()
    apps = [launch(wiring(broker.port)) for _ in range(2)]
    until(lambda: any("may also have the id 'rig'" in app.log() for app in apps), "the log to name the clash")
    watcher.wait_for(STATUS, "online", 6)
    times = [heard.time for heard in watcher.heard if heard[1:3] == (STATUS, "online")]
    # Each app pauses for at least 0.5 s, then 1 s. With no back-off, they would take turns in milliseconds.
    assert times[5] - times[0] > 2.5


def test_everything_comes_back_when_the_broker_is_wiped_and_when_home_assistant_starts(broker, launch):
    app = launch(wiring(broker.start().port))
    app.wait_until_connected()
    app.tool("set", "measure", "21.5")
    broker.restart()
    watcher = broker.watch()
    watcher.wait_for(STATUS, "online")
    config = broker.retained(CONFIG)
    assert "sensor-temperature" in json.loads(config)["components"]
    assert broker.retained("sprocket/rig/temperature") == "21.5"

    for births in [1, 2]:
        watcher.publish("homeassistant/status", "online")
        watcher.wait_for(CONFIG, config, 1 + births)
        watcher.wait_for("sprocket/rig/temperature", "21.5", 1 + births)


def test_an_event_is_never_retained_or_sent_again_and_only_the_latest_state_is(broker, launch):
    watcher = broker.start().watch()
    app = launch(wiring(broker.port))
    watcher.wait_for(STATUS, "online")
    app.tool("set", "ring")
    watcher.wait_for("sprocket/rig/bell", "long")
    assert broker.retained("sprocket/rig/bell") is None

    broker.stop()
    app.wait_until(links=[True, False])
    for words in [["ring"], ["set-point", "10"], ["set-point", "11"]]:
        app.tool("set", *words)
    # So that the watcher is there before the app is.
    app.process.send_signal(signal.SIGSTOP)
    watcher = broker.start().watch()
    app.process.send_signal(signal.SIGCONT)
    watcher.wait_for(STATUS, "online")
    watcher.publish("rig/echo", "last")
    watcher.wait_for("rig/echoed", "last")
    assert watcher.payloads("sprocket/rig/bell") == []
    assert watcher.payloads("sprocket/rig/set-point") == ["11"]


def test_no_number_goes_out_before_a_reading_or_after_the_sensor_has_failed(broker, launch):
    topic = "sprocket/rig/temperature"
    broker.start().watch().publish(topic, "99", retain=True)
    watcher = broker.watch()
    app = launch(wiring(broker.port))
    watcher.wait_for(STATUS, "online")
    assert watcher.payloads(topic) == ["99", "None"], "an earlier run's value is replaced before the app is online"
    app.tool("set", "measure", "-3.25")
    watcher.wait_for(topic, "-3.25")
    app.tool("set", "fail")
    watcher.wait_for(topic, "None", 2)
    assert watcher.payloads(topic) == ["99", "None", "-3.25", "None"]


def test_two_boards_share_no_unique_id_and_a_dropped_control_is_removed(broker, launch):
    watcher = broker.start().watch()
    apps = [launch(wiring(broker.port, name=name)) for name in ["rig", "other"]]
    for name in ["rig", "other"]:
        watcher.wait_for(f"sprocket/{name}/status", "online")
    configs = [json.loads(broker.retained(f"homeassistant/device/{name}/config")) for name in ["rig", "other"]]
    identities = [entity["unique_id"] for config in configs for entity in config["components"].values()]
    assert len(set(identities)) == len(identities) == 30

    apps[0].process.terminate()
    apps[0].wait()
    launch(wiring(broker.port, settings="isLater = true"))
    until(lambda: len(watcher.payloads(CONFIG)) >= 3 and "hang" not in watcher.payloads(CONFIG)[-1], "the removal")
    removal, last = [json.loads(text)["components"] for text in watcher.payloads(CONFIG)[-2:]]
    assert removal == last | {"button-hang": {"platform": "button"}, "number-minutes": {"platform": "number"}}
    assert json.loads(broker.retained(CONFIG))["components"] == last


def test_a_certificate_from_the_future_is_refused_until_its_time_has_come(broker, launch, authority):
    def trial():
        port = broker.listen(*authority.listener(valid_in_seconds=4))
        broker.restart()
        app = launch(wiring(port, f'ca-file = "{authority.certificate}"'))
        app.wait_until_connected()
        app.process.kill()
        return f"this machine's clock, by which today is {time.gmtime().tm_year}-" in app.log()

    assert_a_trial_gives(True, trial)
