"""The emulated Raspberry Pis, one at a time. They share the lab's way of talking to a guest."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "Lab"))

from bench import App  # noqa: E402
from helpers import Peer  # noqa: E402
from pi import PI_3, PI_4, Pi  # noqa: E402


@pytest.fixture(scope="session", params=[PI_3, PI_4], ids=["pi3", "pi4"])
def pi(request, tmp_path_factory):
    with Pi(tmp_path_factory.mktemp("pi"), request.param) as pi:
        pi.boot()
        yield pi


@pytest.fixture
def uart(pi):
    """What is wired to header pins 8 and 10."""
    return Peer(pi.uart_cable.fileno())


@pytest.fixture
def start(pi):
    apps = []

    def start(name, wiring, waits_for):
        apps.append(App(pi, name, wiring))
        apps[-1].wait_for(waits_for)
        # QEMU's mini UART sends the divisor of a new rate as if it were data.
        pi.uart_cable.reset_input_buffer()
        return apps[-1]

    pi.make_inputs()
    yield start
    for app in apps:
        app.kill()
