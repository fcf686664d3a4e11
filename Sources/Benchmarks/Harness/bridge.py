"""What the MQTT bridge costs: an app's memory, and the delay from a command to an output."""

import json
import socket
import subprocess
import time
from statistics import median

from rig import RELEASE, Process, Rig, Word, run

COMMANDS = 200
TOPIC = "sprocket/bench/door/set"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def start_broker(rig: Rig, port: int, tls_port: int) -> None:
    key, certificate, config = rig.folder / "key", rig.folder / "certificate", rig.new_path()
    names = ["-subj", "/CN=bench", "-addext", "subjectAltName=IP:127.0.0.1"]
    run("openssl", "req", "-x509", "-nodes", *names, "-keyout", key, "-out", certificate)
    config.write_text(
        f"user root\nallow_anonymous true\nset_tcp_nodelay true\nlistener {port} 127.0.0.1\n"
        f"listener {tls_port} 127.0.0.1\ncertfile {certificate}\nkeyfile {key}\n"
    )
    rig.start("/usr/sbin/mosquitto", "-c", config, ports=0).wait_for(" running")


def start_app(rig: Rig, table: str, *flags: Word) -> Process:
    wiring = rig.new_path()
    pins = "".join(f'[pins.{name}]\npin = "virtual"\n' for name in ["sensor", "lamp", "door"])
    wiring.write_text(f"format = 1\n{pins}" + (table and f'[mqtt.home]\nhost = "127.0.0.1"\nid = "bench"\n{table}\n'))
    app = rig.start(RELEASE / "MQTTRig", "--board", wiring, *flags, ports=0)
    app.wait_for("connected to" if table else "no broker")
    time.sleep(0.5)
    return app


def send_commands(port: int) -> list[int]:
    """Returns when each was sent, on the monotonic clock."""
    times = []
    with socket.create_connection(("127.0.0.1", port)) as client:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.sendall(b"\x10\x0c\0\4MQTT\4\2\0\0\0\0")
        client.recv(4)
        for count in range(COMMANDS):
            body = bytes([0, len(TOPIC)]) + TOPIC.encode() + (b"OFF" if count % 2 else b"ON")
            packet = bytes([0x30, len(body)]) + body
            time.sleep(0.02)
            times.append(time.monotonic_ns())
            client.sendall(packet)
        time.sleep(0.1)
    return times


def delay_to_output(rig: Rig, port: int) -> float:
    recording = rig.new_path()
    app = start_app(rig, f"port = {port}", "--record", recording)
    sent = send_commands(port)
    app.stop()
    lines = map(json.loads, recording.read_text().splitlines())
    switched: list[int] = [line["t"] for line in lines if line.get("pin") == "door" and line["t"] > sent[0]]
    return median(end - start for start, end in zip(sent, switched, strict=True))


def delay_to_c(port: int) -> float:
    command = ["mosquitto_sub", "-h", "127.0.0.1", "-p", str(port), "-t", TOPIC, "-C", str(COMMANDS), "-F", "%U"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as subscriber:
        time.sleep(0.5)
        sent = send_commands(port)
        stamps = subscriber.communicate()[0].split()
    offset = time.time_ns() - time.monotonic_ns()
    return median(int(stamp.replace(".", "")) - offset - start for start, stamp in zip(sent, stamps, strict=True))


def main() -> None:
    with Rig() as rig:
        port, tls_port = free_port(), free_port()
        start_broker(rig, port, tls_port)
        tables = {"no broker": "", "connected": f"port = {port}"}
        tables["with TLS"] = f'port = {tls_port}\nca-file = "{rig.folder}/certificate"'
        for title, table in tables.items():
            app = start_app(rig, table)
            print(f"An app with the bridge, {title}: {app.kibibytes('VmRSS') * 1024 / 1e6:.1f} MB")
            app.stop()
        own, baseline = delay_to_output(rig, port), delay_to_c(port)
        print(f"From a command to an output: {own / 1e3:.0f} µs, {own / baseline:.2f}× mosquitto_sub's receiving it")


if __name__ == "__main__":
    main()
