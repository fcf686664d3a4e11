"""Real edges while the broker is silent. Each guest has the libmosquitto of its own Debian."""

import re

import pytest
from bench import TRACING, App
from helpers import until
from trials import assert_a_trial_gives

pytestmark = pytest.mark.long

SENSOR, LAMP, DOOR = range(3)
PINS = "format = 1\n" + "".join(
    f'[pins.{name}]\nchip = "lab"\nline = {line}\n' for line, name in enumerate(["sensor", "lamp", "door"])
)
# It listens and never reads. With its queue filled, it ignores a SYN too.
PEER = """
import signal, socket, sys
names, listener = socket.socket(type=socket.SOCK_DGRAM), socket.create_server(("127.0.0.1", 1884), backlog=0)
names.bind(("127.0.0.1", 53))
filler = sys.argv[1] == "full" and socket.create_connection(("127.0.0.1", 1884))
print("ready", file=sys.stderr, flush=True)
signal.pause()
"""
TROUBLES = {
    "DNS": ("open", 'host = "broker.invalid"'),
    "TCP": ("full", 'host = "127.0.0.1"'),
    "TLS": ("open", 'host = "127.0.0.1"\ntls = true'),
}


def delays(guest, chip):
    """From the kernel's reading of each edge to its write of the lamp."""
    reads = re.findall(rf"([\d.]+): gpio_value: {chip.base + SENSOR} get", guest.read(f"{TRACING}/trace"))
    return [write.time - float(read) for read, write in zip(reads, chip.writes(LAMP), strict=True)]


@pytest.mark.parametrize("trouble", TROUBLES)
def test_edges_are_on_time_while_the_peer_is_silent(guest, chip, trouble):
    queue, keys = TROUBLES[trouble]
    guest.write("/run/silent.py", PEER)
    guest.run("rm -f /etc/resolv.conf; echo nameserver 127.0.0.1 >/etc/resolv.conf")
    peer = App(guest, f"python3 /run/silent.py {queue}", "")
    peer.wait_for("ready")

    def trial():
        app = App(guest, "MQTTRig", f"{PINS}[mqtt.home]\nport = 1884\n{keys}\n")
        try:
            until(lambda: guest.run("sprocket get MQTTRig door 2>&1 || true") == "off", "the app to run")
            guest.run(f"echo >{TRACING}/trace")
            guest.run("; sleep 0.2; ".join(chip.pull(SENSOR, count % 2 == 0) for count in range(10)))
            until(lambda: chip.levels(LAMP) == [1, 0] * 5, "the lamp to follow every edge")
            slowest = max(delays(guest, chip))
            print(f"the slowest edge took {slowest * 1000:.1f} ms")
            assert "warning" not in app.log().replace("warning: MQTT broker 'home'", ""), app.log()
            assert "connected to" not in app.log()
            app.signal("TERM")
            assert app.wait() == 0, app.log()
            return slowest < 0.15
        finally:
            app.kill()

    try:
        assert_a_trial_gives(True, trial)
    finally:
        peer.kill()
