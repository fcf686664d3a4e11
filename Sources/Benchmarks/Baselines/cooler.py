"""`cooler` with smbus2 and Paho, on one thread. Its arguments are those of cooler.c."""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from paho.mqtt import client as paho
from smbus2 import SMBus, i2c_msg

SHT3X, PERIOD = 0x44, 40_000


def is_sound(word: bytes) -> bool:
    crc = 0xFF
    for byte in word[:2]:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ (0x31 if crc & 0x80 else 0)) & 0xFF
    return crc == word[2]


class Cooler:
    def __init__(self, node: str, channel: Path, state: Path, name: str) -> None:
        self.state, self.prefix = state, f"sprocket/{name}/"
        self.celsius: float | None = None
        self.set_point = float(state.read_text()) if state.exists() else 20
        self.duty_file, self.nanoseconds = os.open(channel / "duty_cycle", os.O_WRONLY), -1
        (channel / "period").write_text(f"{PERIOD}\n")
        self.drive_fan()
        (channel / "enable").write_text("1\n")
        self.bus = SMBus(node)
        self.bus.i2c_rdwr(i2c_msg.write(SHT3X, [0x30, 0xA2]))
        time.sleep(0.002)
        versions = [paho.CallbackAPIVersion.VERSION2] if hasattr(paho, "CallbackAPIVersion") else []
        self.broker = paho.Client(*versions)
        self.broker.will_set(self.prefix + "status", "offline", 1, True)
        self.broker.on_connect, self.broker.on_message = self.on_connect, self.on_message

    def set_duty(self, duty: float) -> None:
        if (nanoseconds := round(duty * PERIOD)) != self.nanoseconds:
            self.nanoseconds = nanoseconds
            os.pwrite(self.duty_file, b"%d\n" % nanoseconds, 0)

    def drive_fan(self) -> None:
        self.set_duty(1 if self.celsius is None else min(max((self.celsius - self.set_point) / 10, 0), 1))

    def publish(self, name: str, value: float | None) -> None:
        self.broker.publish(self.prefix + name, "None" if value is None else f"{value:.2f}", 0, True)

    def measure(self) -> float | None:
        message = i2c_msg.read(SHT3X, 6)
        try:
            self.bus.i2c_rdwr(i2c_msg.write(SHT3X, [0x24, 0x00]))
            time.sleep(0.016)
            self.bus.i2c_rdwr(message)
        except OSError:
            return None
        reply = bytes(message)
        return -45 + 175 * int.from_bytes(reply[:2]) / 65535 if is_sound(reply) and is_sound(reply[3:]) else None

    def on_connect(self, *_: Any) -> None:
        self.broker.subscribe(self.prefix + "set-point/set", 1)
        self.publish("temperature", self.celsius)
        self.publish("set-point", self.set_point)
        self.broker.publish(self.prefix + "status", "online", 1, True)

    def on_message(self, _client: Any, _data: Any, message: Any) -> None:
        with suppress(ValueError):
            if not message.retain and 5 <= (wanted := float(message.payload)) <= 35:
                self.set_point = wanted
                self.drive_fan()
                self.publish("set-point", wanted)
                self.store_set_point()

    def store_set_point(self) -> None:
        draft = self.state.with_suffix(".new")
        with draft.open("w") as file:
            print(self.set_point, file=file, flush=True)
            os.fsync(file.fileno())
        draft.rename(self.state)

    def run(self) -> None:
        due = time.monotonic()
        while True:
            if (wait := due - time.monotonic()) <= 0:
                due += 1
                last, self.celsius = self.celsius, self.measure()
                self.drive_fan()
                if self.celsius != last:
                    self.publish("temperature", self.celsius)
            elif self.broker.loop(wait) != paho.MQTT_ERR_SUCCESS:
                time.sleep(wait)
                with suppress(OSError):
                    self.broker.reconnect()


def main() -> None:
    node, channel, state, port, name = sys.argv[1:]
    cooler = Cooler(node, Path(channel), Path(state), name)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    cooler.broker.connect("127.0.0.1", int(port), 30)
    os.write(2, b"opened\n")
    try:
        cooler.run()
    finally:
        cooler.set_duty(0)


main()
