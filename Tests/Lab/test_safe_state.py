"""Outputs go safe however the process ends, as the kernel's trace shows."""

import signal

import pytest
from bench import BRAKE, PUMP, RELAY


def assert_went_safe(chip):
    # The relay is active-low, and the brake is safe when on.
    assert [chip.levels(line) for line in (PUMP, RELAY, BRAKE)] == [[1, 0], [1, 0, 1], [0, 1]]
    assert chip.writes(PUMP, RELAY, BRAKE)[-1].line == BRAKE, "off must come before on"


@pytest.fixture
def app(start, uart):
    app = start()
    uart.do("reverse 1")
    return app


@pytest.mark.parametrize(
    ("name", "status"), [("TERM", 0), ("INT", 0), ("ABRT", 134), ("QUIT", 131), ("SEGV", 139), ("USR1", 138)]
)
def test_at_a_signal(app, chip, name, status):
    app.signal(name)
    assert app.wait() == status
    assert_went_safe(chip)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("fatal", 128 + signal.SIGILL),
        ("index 3", 128 + signal.SIGILL),
        ("recurse", 128 + signal.SIGSEGV),
        ("crash-elsewhere", 128 + signal.SIGILL),
        ("libc-exit", 9),
    ],
)
def test_at_a_fault_in_the_app(app, chip, uart, command, status):
    uart.send(f"{command}\n".encode())
    assert app.wait() == status
    assert_went_safe(chip)


def test_at_a_stop_signal_while_the_reducer_hangs(app, chip, uart):
    uart.send(b"spin\n")
    app.wait_for("spinning")
    app.signal("TERM")
    assert app.wait() == 128 + signal.SIGALRM
    assert_went_safe(chip)


def test_after_sigkill_through_the_helper(guest, app, chip):
    app.signal("KILL")
    app.wait()
    assert chip.levels(PUMP) == [1]
    guest.run(f"{app.command} --safe-state")
    assert_went_safe(chip)


@pytest.mark.parametrize("ending", ["ILL", "TERM"])
def test_while_a_port_is_stalled(guest, start, chip, uart, ending):
    app = start(port='device = "/dev/ttyS1"\nflow = "xon-xoff"')
    uart.do("reverse 1")
    uart.send(b"\x13flood 30\n")
    app.wait_for("status congested")
    signalled, ended = guest.run(f"""
        cut -d' ' -f1 /proc/uptime; kill -{ending} {app.pid}
        until [ -s {app.files}/status ]; do sleep 0.05; done; cut -d' ' -f1 /proc/uptime
    """).split()
    assert_went_safe(chip)
    # Not a measure of speed: a close that waited for the peer would take the kernel's full 30 s.
    assert float(ended) - float(signalled) < 15
    guest.run(f"{app.command} --safe-state")


def test_an_active_low_relay_sees_no_pulse_from_start_to_stop(start, chip):
    app = start()
    app.signal("TERM")
    assert app.wait() == 0
    assert chip.levels(RELAY) == [1]
