"""What `greenhouse` costs: its lines, a simulated week, and its memory, processor time and wakes as deployed."""

import re
import select
import time
from threading import Event, Thread

from fake_buses import FakeBuses
from helpers import BINARIES, ROOT
from mqtt import Broker
from rig import App, Port, Rig, processor_seconds

BOARD = ROOT / "boards/wiring/greenhouse.toml"
TOPICS = "sprocket/greenhouse"
SECONDS = 120
# More than a flight recording holds.
EVENTS = 200_000
# Two input registers that hold 1234.5, from unit 1.
METER_REPLY = bytes.fromhex("010404449a5000f35b")


def lines() -> int:
    files = (ROOT / "Sources/Examples/Greenhouse").glob("*.swift")
    return sum(len(path.read_text().splitlines()) for path in files if "World" not in path.name)


def seconds_for_a_week() -> float:
    with Rig() as rig:
        script = rig.new_path()
        script.write_text("7d end\n")
        return processor_seconds(BINARIES / "greenhouse", "--simulate", "--board", BOARD, "--script", script)


def add_meter(rig: Rig) -> Port:
    port, is_over = rig.port(), Event()

    def answer() -> None:
        while not is_over.is_set():
            if select.select([port.master], [], [], 0.2)[0] and port.peer:
                port.peer.exchange(b"", lambda request: len(request) >= 8)
                port.peer.send(METER_REPLY)

    thread = Thread(target=answer)
    thread.start()
    rig.callback(thread.join)
    rig.callback(is_over.set)
    return port


def wiring(meter: Port, broker: Broker) -> str:
    """The deployed file, on virtual pins and stand-ins for the buses."""
    text = re.sub(r'(?m)^pin = "GPIO(?!18")\d+"', 'pin = "virtual"', BOARD.read_text())
    text = re.sub(r"(?m)^(active|bias) = .*", "", text)
    text = re.sub(r"(?m)^usb = .*", f'device = "{meter.link}"', text)
    # The stand-in at 0x40 takes any write, which is all that the LCD needs.
    return text.replace("0x27", "0x40") + f"port = {broker.port}\n"


def measure(app: App) -> str:
    def wakes() -> int:
        return sum(app.wakes(["voluntary_ctxt_switches"]).values())

    woken, used = wakes(), app.processor_nanoseconds()
    time.sleep(SECONDS)
    woken, used = wakes() - woken, app.processor_nanoseconds() - used
    return f"{used / 1e6 / SECONDS:.2f} ms of processor time and {woken / SECONDS:.1f} wakes a second"


def main() -> None:
    print(f"Lines, without the world: {lines()}")
    print(f"A simulated week: {seconds_for_a_week():.1f} s of processor time", flush=True)
    with Rig() as rig:
        broker, buses = rig.broker().start(), FakeBuses(rig.new_folder())
        chips = {"FAKE_AIR_WARMS": "1", "FAKE_ADS1115": "1"}
        service = rig.service("greenhouse", wiring(add_meter(rig), broker), buses.environment, chips)
        app = rig.start(rig.installed(service))
        watcher = broker.watch(f"{TOPICS}/#")
        watcher.wait_for(f"{TOPICS}/energy", "1234.5")
        watcher.wait_for(f"{TOPICS}/outdoors", "-10.13")
        time.sleep(5)
        print(f"As deployed, between waterings: {measure(app)}")
        print(f"Memory after {SECONDS} s: {app.memory() / 1e6:.1f} MB", flush=True)
        if failed := [heard for heard in watcher.heard if heard.topic.endswith("-failed") and heard.payload == "ON"]:
            raise RuntimeError(f"a device failed, so the app did less than its work: {failed}\n{app.log()}")
        if "warning: part" in app.log():
            raise RuntimeError(f"a part failed, so the app did less than its work:\n{app.log()}")

        # A recording takes days to fill, so presses of a button that changes nothing fill it here.
        while app.status()["events"] < EVENTS:
            for _ in range(900):
                watcher.client.publish(f"{TOPICS}/reset/set", "PRESS")
            watcher.catch_up()
        print(f"Memory with a full recording: {app.memory() / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
