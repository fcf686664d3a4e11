"""Boots a Debian 12 guest (libgpiod 1.6) and a Debian 13 guest (libgpiod 2), and runs every test in each."""

import os
import platform

import pytest
import serial
from adapter import Adapter
from bench import RIG_PINS, TRACING, UART, App, Chip, wiring
from guest import Guest
from helpers import Peer

# The C library of each suite. A guest cannot run what was built against a later one.
SUITES = {"bookworm": (2, 36), "trixie": (2, 41)}


@pytest.fixture(scope="session", params=os.environ.get("LAB_SUITES", " ".join(SUITES)).split())
def guest(request, tmp_path_factory):
    host = tuple(map(int, platform.libc_ver()[1].split(".")))
    if host > SUITES[request.param] or platform.machine() != "x86_64":
        reason = f"THE {request.param} GUEST WAS NOT TESTED: it needs an x86-64 host no newer than itself"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    guest = Guest(request.param, tmp_path_factory.mktemp(request.param))
    try:
        guest.connect()
        guest.run(f"""
            modprobe -a configfs gpio-sim xhci-pci ftdi_sio
            for kind in config:configfs tracing:tracefs debug:debugfs; do
              mountpoint -q /sys/kernel/${{kind%:*}} || mount -t ${{kind#*:}} none /sys/kernel/${{kind%:*}}
            done
            echo mono >{TRACING}/trace_clock; echo 1 >{TRACING}/events/gpio/gpio_value/enable
        """)
        yield guest
    finally:
        guest.stop()


@pytest.fixture
def chip(guest):
    chip = Chip(guest, "lab")
    guest.run(f": >{TRACING}/trace")
    yield chip
    chip.destroy()


@pytest.fixture(scope="session")
def uart_cable(guest):
    with serial.Serial(guest.pty_of("uart"), timeout=60) as cable:
        yield cable


@pytest.fixture
def uart(uart_cable):
    """The far end of the guest's /dev/ttyS1."""
    uart_cable.reset_input_buffer()
    return Peer(uart_cable.fileno())


@pytest.fixture
def start(guest, chip, uart):
    apps = []

    def start(name="TestRig", pins=RIG_PINS, port=UART, prefix="", waits_for="status connected"):
        apps.append(App(guest, name, wiring(pins, port), prefix))
        if waits_for:
            apps[-1].wait_for(waits_for)
        return apps[-1]

    yield start
    for app in apps:
        app.kill()


@pytest.fixture
def adapter(guest):
    adapters = []

    def make(number):
        adapters.append(Adapter(guest, number, len(adapters) + 1))
        return adapters[-1]

    yield make
    for made in adapters:
        if made.is_plugged:
            made.unplug()
        made.cable.close()
