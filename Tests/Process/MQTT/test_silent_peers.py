"""Whatever the network does, the app carries on, idles, and stops at once. The lab has the same with real edges."""

import socket
import sys
import time
from contextlib import ExitStack

import pytest
from helpers import ROOT, until
from mqtt import wiring
from trials import assert_a_trial_gives

GUARD = 'max-on = "300ms"'
PRIVATE_DNS = [sys.executable, ROOT / "Tests/Support/private_dns.py"]


@pytest.fixture(
    params=["silent DNS", "no such name", "silent TCP", "silent MQTT", "silent TLS", "TLS to a closed port"]
    + ["stops reading", "stops reading TLS"]
)
def start_in_trouble(request, broker, launch, authority):
    """Gives a function that starts an app, and returns it once the trouble has begun."""
    trouble = request.param
    keys = f'ca-file = "{authority.certificate}"' if "TLS" in trouble else ""
    with ExitStack() as sockets:
        listener = sockets.enter_context(socket.socket())
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
        if trouble == "silent TCP":
            # Linux ignores a SYN when the queue of connections is full.
            listener.listen(0)
            sockets.enter_context(socket.create_connection(("127.0.0.1", port)))
        elif trouble.startswith("silent"):
            listener.listen(16)
        elif trouble.startswith("stops"):
            port = broker.listen(*authority.listener()) if keys else broker.port

        def start():
            if trouble in ("silent DNS", "no such name"):
                launcher = [*PRIVATE_DNS, "silent" if trouble == "silent DNS" else "absent"]
                app = launch(wiring(1883, host="broker.invalid", door=GUARD), launcher=launcher)
                if trouble == "no such name":
                    app.wait_for("cannot look up broker.invalid")
            elif trouble.startswith("stops"):
                broker.restart()
                app = launch(wiring(port, keys, door=GUARD, settings="chatters = true"))
                app.wait_until_connected()
                broker.freeze()
                unsent = app.frame()["unsent"]
                until(lambda: app.frame()["unsent"] > unsent + 1000, "the queues to fill")
            else:
                app = launch(wiring(port, keys, door=GUARD))
            app.status()
            return app

        yield start


def test_guards_are_on_time_the_processor_idles_memory_is_flat_and_a_stop_is_prompt(start_in_trouble):
    def trial():
        app = start_in_trouble()
        app.tool("set", "door", "on")
        lateness = until(lambda: app.frame().get("secondsToTrip"), "the guard to trip") - 0.3

        before, megabytes = app.ticks_by_thread(), app.megabytes()
        began = app.status()["uptimeSeconds"]
        time.sleep(2)
        ticks = sorted(count - before.get(thread, 0) for thread, count in app.ticks_by_thread().items())
        # The loop of an app that chatters has work to do. Every other thread must be idle, and none may spin.
        is_chattering = app.frame()["unsent"] > 0
        assert sum(ticks[:-1] if is_chattering else ticks) <= 5, ticks
        assert max(ticks) < 50 * (app.status()["uptimeSeconds"] - began), ticks
        assert app.megabytes() - megabytes < 1

        began = time.monotonic()
        app.process.terminate()
        assert app.wait() == 0, app.log()
        print(f"guard {lateness * 1000:.1f} ms late, ticks {ticks}, stop in {time.monotonic() - began:.3f} s")
        return {"guard is on time": lateness < 0.05, "stop is prompt": time.monotonic() - began < 1}

    assert_a_trial_gives({"guard is on time": True, "stop is prompt": True}, trial)
