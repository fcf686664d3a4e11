"""`cooler` beside a C and a Python program that do its job, each with stand-in buses of its own, on one broker."""

import time
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from fake_buses import PWM, FakeBuses
from helpers import ROOT, Word, until
from mqtt import Broker, Watcher
from rig import BASELINES, TOOLS, Process, Rig

PERIOD = 40_000
# What fake_buses.c reports, by the formula of the chip's data sheet.
AIR = [-45 + 175 * (0x6666 + 20 * step) / 65535 for step in range(64)]


@dataclass
class Cooler:
    name: str
    process: Process
    buses: FakeBuses
    state: Path
    watcher: Watcher

    def temperatures(self) -> list[float]:
        """One may be published twice, if it is read as the link is made."""
        payloads = self.watcher.payloads(f"sprocket/{self.name}/temperature")
        return [float(text) for text, _ in groupby(payloads) if text != "None"]

    def wait_for_readings(self, count: int) -> None:
        until(lambda: len(self.temperatures()) >= count, f"{self.name}'s readings")

    def wait_for_fan(self, nanoseconds: list[float]) -> None:
        def is_one_of_them() -> bool:
            return any(abs(int(self.buses.pwm("duty_cycle")) - each) <= 1 for each in nanoseconds)

        until(is_one_of_them, f"{self.name}'s fan")

    def follows(self, set_point: float) -> None:
        self.wait_for_fan([min(celsius - set_point, 10) / 10 * PERIOD for celsius in AIR])

    def check_the_job(self) -> None:
        """This ends it."""
        heard = self.temperatures()
        # Readings from before the link was made are not published.
        first = min(range(len(AIR)), key=lambda index: abs(AIR[index] - heard[0]))
        if any(abs(celsius - AIR[(first + index) % len(AIR)]) > 0.006 for index, celsius in enumerate(heard)):
            raise RuntimeError(f"{self.name} did not publish each reading: {heard}")
        if (self.buses.pwm("period"), self.buses.pwm("enable")) != (str(PERIOD), "1"):
            raise RuntimeError(f"{self.name} did not set its fan up")
        self.follows(20)
        self.watcher.publish(f"sprocket/{self.name}/set-point/set", "24.25")
        self.follows(24.25)
        (self.buses.root / "dev/i2c-7").unlink()
        self.wait_for_fan([PERIOD])
        self.process.stop()
        self.wait_for_fan([0])
        self.watcher.wait_for(f"sprocket/{self.name}/status", "offline")
        if not any("24.25" in path.read_text() for path in self.state.rglob("*") if path.is_file()):
            raise RuntimeError(f"{self.name} did not store its set-point")


def start(rig: Rig, name: str, broker: Broker) -> Cooler:
    buses, watcher = FakeBuses(rig.new_folder()), broker.watch(f"sprocket/{name}/+")
    environment = buses.environment | {"FAKE_AIR_WARMS": "1"}
    if name == "Sprocket":
        table = f'[mqtt.home]\nhost = "127.0.0.1"\nport = {broker.port}\nid = "{name}"\n'
        service = rig.service("cooler", (ROOT / "boards/wiring/cooler.toml").read_text() + table, environment)
        return Cooler(name, rig.start(rig.installed(service)), buses, service.state, watcher)
    program: list[Word] = [TOOLS / "cooler"] if name == "C" else ["/usr/bin/python3", BASELINES / "cooler.py"]
    state = rig.new_folder()
    devices = buses.root / "dev/i2c-7", buses.root / PWM / "pwm0"
    process = rig.start_baseline(*program, *devices, state / "value", str(broker.port), name, environment=environment)
    return Cooler(name, process, buses, state, watcher)


def costs(seconds: int = 15) -> tuple[dict[str, float], dict[str, float]]:
    """The processor's nanoseconds for each second, in which there is one reading, and the bytes of memory."""
    with Rig() as rig:
        broker = rig.broker().start()
        coolers = [start(rig, name, broker) for name in ["C", "Python", "Sprocket"]]
        for cooler in coolers:
            cooler.wait_for_readings(2)
        warm = [cooler.process.processor_nanoseconds() for cooler in coolers]
        time.sleep(seconds)
        processor = {
            cooler.name: (cooler.process.processor_nanoseconds() - before) / seconds
            for cooler, before in zip(coolers, warm, strict=True)
        }
        memory: dict[str, float] = {cooler.name: cooler.process.memory() for cooler in coolers}
        for cooler in coolers:
            cooler.wait_for_readings(2 + seconds)
            cooler.check_the_job()
        return processor, memory
