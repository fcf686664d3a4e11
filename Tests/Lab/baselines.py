"""`counter` and its baselines, on lines 0 to 3 of a chip and the guest's UART."""

from contextlib import contextmanager

from bench import UART, App, wiring

UP, DOWN, LED, BEAT = range(4)
BASELINES = {"C": "epoll", "libuv": "libuv", "Python": "python3 /opt/lab/counter.py"}


@contextmanager
def running(name, chip):
    app = App(
        chip.guest, "counter", wiring(dict.fromkeys(["up", "down", "led", "beat"], ""), UART), *prefix(name, chip)
    )
    try:
        app.wait_for("opened")
        yield app
    finally:
        app.kill()


def prefix(name, chip):
    # The shell takes the app's own command line for its arguments, and leaves them unused.
    return [f"sh -c 'exec {BASELINES[name]} /dev/ttyS1 {chip.device}'"] if name in BASELINES else []
