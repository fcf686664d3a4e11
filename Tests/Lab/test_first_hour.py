"""`sprocket self-test`, `sprocket try` and `poll`, on lines that a wire joins and on lines with no interrupt."""

import json

import pytest
from bench import UART, App, wiring
from helpers import until

SELF_TEST = "sprocket self-test 0 1 --chip lab-wire"


@pytest.fixture
def wire(guest):
    """Sets parameters of the module lab-wire."""

    def change(**values):
        for name, value in values.items():
            guest.write(f"/sys/module/lab_wire/parameters/{name}", str(value))

    guest.run("modprobe -a lab-wire lab-tty; echo 1 >/sys/module/lab_tty/parameters/joined")
    yield change
    guest.run("rmmod lab-wire")


def self_test(guest, flags=""):
    status, output = guest.attempt(f"{SELF_TEST} --json {flags}")
    checks = json.loads(output)["checks"]
    return status, {check["name"]: f"{check['verdict']}: {check['detail']}" for check in checks}


def test_the_self_test_passes_on_joined_lines_and_drives_no_other(guest, wire):
    report = guest.run(f"""
        cd /sys/kernel/tracing; : >trace; echo 1 >events/gpio/gpio_direction/enable
        {SELF_TEST} --uart /dev/ttySC0; echo 0 >events/gpio/gpio_direction/enable
    """)
    print(report)
    rows = [line.split()[:2] for line in report.splitlines()[4:9]]
    assert rows == [[name, "ok"] for name in ["bias", "levels", "edges", "crash", "uart"]]
    assert "stayed off" in report
    assert f"Linux {guest.run('uname -r')}, libgpiod.so" in report
    base = guest.run(r"sed -n 's/.*GPIOs \([0-9]*\)-.*lab-wire.*/\1/p' /sys/kernel/debug/gpio")
    driven = guest.run(r"grep -oP 'gpio_(value: \K\d+(?= set)|direction: \K\d+(?= out))' /sys/kernel/tracing/trace")
    assert set(driven.split()) == {base}
    assert "output" not in guest.run("gpioinfo | grep -A4 -- '- 4 lines' | head -n 5")


@pytest.mark.parametrize(
    ("fault", "check", "cause"),
    [
        ({"joined": 0}, "levels", "no wire joins it to lab-wire line 0"),
        ({"shorted": 0}, "levels", "stays low: it is shorted"),
        ({"pulls": 0}, "bias", "the kernel ignores bias"),
    ],
)
def test_the_self_test_fails_with_the_cause(guest, wire, fault, check, cause):
    wire(**fault)
    status, checks = self_test(guest)
    assert (status, checks[check].startswith("failed"), cause in checks[check]) == (1, True, True), checks
    assert checks["crash"].startswith("ok" if check == "bias" else "skipped")


def test_the_self_test_tells_a_missing_serial_wire_a_console_and_a_pin_that_floats(guest, wire):
    wire(keeps=0)
    guest.write("/sys/module/lab_tty/parameters/joined", "0")
    status, checks = self_test(guest, "--uart /dev/ttySC0")
    assert status == 1
    assert "no wire joins TX to RX" in checks["uart"]
    assert checks["crash"].startswith("ok: the output went off at SIGSEGV; then this kernel let it float")
    assert "the kernel writes its messages to /dev/ttyS0" in self_test(guest, "--uart /dev/ttyS0")[1]["uart"]


def test_an_input_with_no_interrupt_says_so_and_works_when_polled(guest, wire):
    table = 'format = 1\n[pins.door]\nchip = "lab-mute"\nline = 2\n'
    guest.write("/run/w.toml", table)
    status, output = guest.attempt("sprocket pins get door --board /run/w.toml")
    assert (status, 'it has no interrupt, so it cannot report edges; add poll = "20ms"' in output) == (69, True), output
    app = App(guest, "sprocket try", table + 'poll = "20ms"\n')
    try:
        app.wait_for("door off")
        wire(mute_levels=4)
        app.wait_for("door on")
    finally:
        app.kill()


PLANT = {
    "limit": "",
    "relay": 'active = "low"\noff-when = "limit"',
    "valve": 'safe = "off"',
    "pump": 'requires = "valve"\nmax-on = "200ms"',
    "brake": 'safe = "on"',
}
LIMIT, RELAY, VALVE, PUMP, BRAKE = range(len(PLANT))


def test_try_shows_inputs_and_sensors_and_leaves_outputs_alone(guest, chip, buses):
    guest.run("modprobe -a lab-w1 w1_therm")
    probe = until(lambda: guest.attempt("cd /sys/bus/w1/devices; compgen -G '28-*'")[1].strip(), "the thermometer")
    tables = f'[sensors.soil]\none-wire = "{probe}"\n[i2c.air]\ndevice = "/dev/i2c-0"\naddress = 0x44\n'
    app = App(guest, "sprocket try", wiring(PLANT, UART) + tables)
    try:
        for text in ["limit off", "soil celsius ", "'air' is not read", "'relay' is an output"]:
            app.wait_for(text)
        chip.drive(LIMIT, True)
        app.wait_for("limit on")
    finally:
        app.kill()
    assert chip.writes(*range(16)) == []


@pytest.mark.parametrize(
    ("names", "is_at_limit", "status", "text", "levels"),
    [
        ("relay", False, 0, "relay pulse ends", {RELAY: [1, 0, 1]}),
        ("relay", True, 1, "relay is held off by its 'off-when'", {RELAY: [1]}),
        ("pump", False, 1, "pump is held off by its 'requires'", {VALVE: [0], PUMP: [0]}),
        ("pump,valve", False, 0, "pump is held off by its 'max-on'", {VALVE: [0, 1, 0], PUMP: [0, 1, 0]}),
        ("brake", False, 0, "brake pulse ends", {BRAKE: [1, 0, 1]}),
        ("limit", False, 64, "has the keys of an input", {}),
    ],
)
def test_try_pulses_an_output_under_its_guards(guest, chip, names, is_at_limit, status, text, levels):
    guest.write("/run/w.toml", wiring(PLANT, UART))
    chip.drive(LIMIT, is_at_limit)
    found, output = guest.attempt(f"sprocket try --board /run/w.toml --pulse {names} --length 1s")
    assert (found, text in output) == (status, True), output
    assert {line: chip.levels(line) for line in range(len(PLANT)) if chip.levels(line)} == levels
