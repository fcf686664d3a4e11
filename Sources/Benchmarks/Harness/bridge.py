"""What the MQTT bridge costs: an app's memory, and the allocations and the delay from a command to an output."""

import json
import subprocess
import time
from statistics import median

import mqtt
from allocations import Allocations
from helpers import Environment, Word
from rig import App, Rig, wiring

COMMANDS = 200
DOOR = "sprocket/rig/door"
TOPIC = f"{DOOR}/set"


def start_app(rig: Rig, board: str, *environments: Environment, flags: tuple[Word, ...] = ()) -> App:
    service = rig.service("MQTTRig", board, *environments)
    service.command += flags
    app = rig.start(rig.installed(service))
    app.wait_for("connected to" if "[mqtt" in board else "no broker")
    time.sleep(0.5)
    return app


def memory() -> list[int]:
    """With no broker in the wiring file, connected, and connected with TLS. The recording has hardly begun."""
    with Rig() as rig:
        broker, authority = rig.broker(), mqtt.Authority(rig.new_path())
        tls_port = broker.listen(*authority.listener())
        broker.start()
        plain, tls = mqtt.wiring(broker.port), mqtt.wiring(tls_port, f'ca-file = "{authority.certificate}"', name="tls")
        return [start_app(rig, board).memory() for board in (wiring(["sensor", "lamp", "door"]), plain, tls)]


def allocations_for_a_command(commands: int = 30) -> tuple[float, float]:
    """On all threads and on the loop's, from each command until the bridge has published the new value."""
    with Rig() as rig:
        heap, broker = Allocations(rig.folder), rig.broker().start()
        app = start_app(rig, mqtt.wiring(broker.port), heap.environment)
        watcher, totals = broker.watch(DOOR), []
        for count in (4, commands):
            for payload in ["ON", "OFF"] * (count // 2):
                heard = watcher.payloads(DOOR).count(payload)
                watcher.publish(TOPIC, payload)
                watcher.wait_for(DOOR, payload, heard + 1)
            time.sleep(0.2)
            totals.append((heap.in_all(), heap.on_the_loop()))
        app.check_all_was_recorded()
        return (totals[1][0] - totals[0][0]) / commands, (totals[1][1] - totals[0][1]) / commands


def send_commands(broker: mqtt.Broker) -> list[int]:
    """Returns when each was sent, on the monotonic clock."""
    client, times = broker.watch("nothing").client, []
    # Without its thread, Paho writes at once.
    client.loop_stop()
    for count in range(COMMANDS):
        time.sleep(0.02)
        times.append(time.monotonic_ns())
        client.publish(TOPIC, "OFF" if count % 2 else "ON")
    time.sleep(0.1)
    return times


def delay_to_output(rig: Rig, broker: mqtt.Broker) -> float:
    recording = rig.new_path()
    app = start_app(rig, mqtt.wiring(broker.port), flags=("--record", recording))
    sent = send_commands(broker)
    app.stop()
    lines = map(json.loads, recording.read_text().splitlines())
    switched: list[int] = [line["t"] for line in lines if line.get("pin") == "door" and line["t"] > sent[0]]
    return median(end - start for start, end in zip(sent, switched, strict=True))


def delay_to_c(broker: mqtt.Broker) -> float:
    command = ["mosquitto_sub", "-h", "127.0.0.1", "-p", str(broker.port), "-t", TOPIC, "-C", str(COMMANDS), "-F", "%U"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as subscriber:
        time.sleep(0.5)
        sent = send_commands(broker)
        stamps = subscriber.communicate()[0].split()
    offset = time.time_ns() - time.monotonic_ns()
    return median(int(stamp.replace(".", "")) - offset - start for start, stamp in zip(sent, stamps, strict=True))


def delays() -> dict[str, float]:
    """From publishing a command until the output changes, and until `mosquitto_sub` has it, in nanoseconds."""
    with Rig() as rig:
        broker = rig.broker().start()
        return {"Sprocket": delay_to_output(rig, broker), "mosquitto_sub": delay_to_c(broker)}
