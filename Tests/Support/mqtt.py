"""A real Mosquitto on 127.0.0.1, a client that watches it, and the apps that connect to it."""

import json
import random
import signal
import socket
import subprocess
import time
import uuid
from collections import namedtuple
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from helpers import BINARIES, PATIENCE, Environment, Word, until
from paho.mqtt import client as paho
from processes import Running

Heard = namedtuple("Heard", "time topic payload is_retained")


def free_port() -> int:
    """Below the ports that Linux hands out, since a client that retries one of those can connect to itself."""
    while True:
        with socket.socket() as probe:
            port = random.SystemRandom().randrange(15000, 30000)
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port


class Broker:
    """It has no storage, so a restart wipes its retained messages. `port` is open to all; `listen` adds another."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.running: Running | None = None
        self.config = "user root\nper_listener_settings true\nset_tcp_nodelay true\n"
        self.config += f"listener {self.port} 127.0.0.1\nallow_anonymous true\n"
        self.watchers: list[Watcher] = []

    @property
    def process(self) -> subprocess.Popen[bytes]:
        assert self.running, "the broker was never started"
        return self.running.process

    def listen(self, *settings: str) -> int:
        port = free_port()
        self.config += f"listener {port} 127.0.0.1\n" + "".join(f"{line}\n" for line in settings)
        return port

    def start(self) -> Self:
        (self.folder / "mosquitto.conf").write_text(self.config)
        command: list[Word] = ["/usr/sbin/mosquitto", "-c", self.folder / "mosquitto.conf"]
        self.running = Running(command, self.folder / "mosquitto.log", {})
        self.running.wait_for(" running")
        return self

    def stop(self) -> None:
        for watcher in self.watchers:
            watcher.close()
        self.watchers = []
        if self.running:
            self.process.kill()
            self.process.wait()

    def restart(self) -> None:
        self.stop()
        self.start()

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    def watch(self, *filters: str) -> "Watcher":
        self.watchers.append(Watcher(self.port, filters or ["sprocket/#", "homeassistant/#", "rig/echoed"]))
        return self.watchers[-1]

    def retained(self, topic: str) -> str | None:
        """What a client that subscribed now would be given, or None."""
        watcher = Watcher(self.port, [topic])
        watcher.close()
        return next((heard.payload for heard in watcher.heard if heard.is_retained), None)


class Watcher:
    """Paho, as a judge of what is on the broker."""

    def __init__(self, port: int, filters: Sequence[str]) -> None:
        self.heard: list[Heard] = []
        self.mark = f"mark/{uuid.uuid4()}"
        self.marks = 0
        versions = [paho.CallbackAPIVersion.VERSION2] if hasattr(paho, "CallbackAPIVersion") else []
        self.client = paho.Client(*versions, protocol=paho.MQTTv5)
        self.client.on_message = self.note
        self.client.connect("127.0.0.1", port)
        self.client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.client.subscribe([(topic, paho.SubscribeOptions()) for topic in [*filters, self.mark]])
        self.client.loop_start()
        self.catch_up()

    def note(self, client: Any, _: Any, message: Any) -> None:
        if message.topic == self.mark:
            self.marks += 1
        else:
            payload = message.payload.decode(errors="replace")
            self.heard.append(Heard(time.monotonic(), message.topic, payload, message.retain))

    def catch_up(self) -> None:
        """Returns once the broker has dealt with all that this client sent, and this client has heard the result."""
        count = self.marks
        self.client.publish(self.mark)
        until(lambda: self.marks > count, "the broker to answer")

    def publish(self, topic: str, payload: str | bytes, **options: Any) -> None:
        self.client.publish(topic, payload, **options)
        self.catch_up()

    def payloads(self, topic: str) -> list[str]:
        return [heard.payload for heard in self.heard if heard.topic == topic]

    def wait_for(self, topic: str, payload: str, count: int = 1) -> None:
        until(lambda: self.payloads(topic).count(payload) >= count, f"{payload!r} on {topic}")

    def close(self) -> None:
        self.client.disconnect()
        self.client.loop_stop()


def wiring(
    port: int, keys: str = "", host: str = "127.0.0.1", name: str = "rig", settings: str = "", door: str = ""
) -> str:
    """For MQTTRig."""
    pins = "".join(f'[pins.{pin}]\npin = "virtual"\n' for pin in ["sensor", "lamp", "door"])
    identity = f'id = "{name}"\n' if name else ""
    return (
        f'format = 1\n{pins}{door}\n[app]\n{settings}\n[mqtt.home]\nhost = "{host}"\nport = {port}\n{identity}{keys}\n'
    )


class App(Running):
    """An app with a runtime folder of its own, so that any number can run."""

    def __init__(
        self,
        folder: Path,
        text: str,
        program: str = "MQTTRig",
        flags: Sequence[Word] = (),
        launcher: Sequence[Word] = (),
        environment: Environment | None = None,
    ) -> None:
        folder.mkdir()
        self.board, self.socket = folder / "wiring.toml", folder / "socket"
        self.board.write_text(text)
        environment = {"RUNTIME_DIRECTORY": str(folder), "STATE_DIRECTORY": str(folder)} | (environment or {})
        super().__init__([*launcher, BINARIES / program, "--board", self.board, *flags], folder / "log", environment)

    def tool(self, command: str, *words: str) -> str:
        until(lambda: self.socket.exists() or self.process.poll() is not None, "the app's socket")
        done = subprocess.run(
            [BINARIES / "sprocket", command, self.socket, *words], capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == 0, done.stderr + self.log()
        return done.stdout

    def status(self) -> Any:
        return json.loads(self.tool("status", "--json"))

    def frame(self) -> Any:
        return self.status()["frame"]

    def wait_until(self, **fields: object) -> None:
        until(lambda: fields.items() <= self.frame().items(), f"a frame with {fields}")

    def wait_until_connected(self, count: int = 1) -> None:
        self.wait_for("connected to", count)

    def megabytes(self, name: str = "RssAnon") -> float:
        return int(self.field(name)) / 1024


class Authority:
    """Makes certificates for 127.0.0.1."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder, self.certificate = folder, folder / "ca.crt"
        (folder / "index").touch()
        (folder / "ca.conf").write_text(
            "[ca]\ndefault_ca = own\n[own]\ndatabase = index\nnew_certs_dir = .\nrand_serial = yes\n"
            "default_md = sha256\npolicy = any\ncopy_extensions = copy\nunique_subject = no\n"
            "[any]\ncommonName = supplied\n"
        )
        self.request("ca", "-x509", "-out", "ca.crt")

    def openssl(self, *words: str) -> None:
        subprocess.run(["openssl", *words], cwd=self.folder, check=True, capture_output=True)

    def request(self, name: str, *words: str) -> None:
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        self.openssl("req", *key, "-subj", f"/CN={name}", *words)

    def listener(self, valid_in_seconds: int = -60, subject: str = "IP:127.0.0.1") -> list[str]:
        """The settings of a listener that uses a new certificate."""
        name = uuid.uuid4().hex
        self.request(name, "-addext", f"subjectAltName={subject}", "-out", f"{name}.csr")
        start = time.strftime("%Y%m%d%H%M%SZ", time.gmtime(time.time() + valid_in_seconds))
        signer = ["-batch", "-config", "ca.conf", "-cert", "ca.crt", "-keyfile", "ca.key"]
        self.openssl("ca", *signer, "-startdate", start, "-days", "2", "-in", f"{name}.csr", "-out", f"{name}.crt")
        return [f"certfile {self.folder}/{name}.crt", f"keyfile {self.folder}/{name}.key", "allow_anonymous true"]
