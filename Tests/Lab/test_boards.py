"""One wiring file on guests that are dressed as different boards, and the `sprocket` tool on real devices."""

import json

import pytest
from bench import TRACING, UART, App, Chip, wiring
from helpers import ROOT, until

PI_5 = r"raspberrypi,5-model-b\0brcm,bcm2712\0"
PI_4 = r"raspberrypi,4-model-b\0brcm,bcm2711\0"
OTHERS = [f"gpio-brcmstb@{address}" for address in ["107d508500", "107d508520", "107d517c00", "107d517c20"]]
# The guest's own ttyS0 would pass for a Pi 4's mini UART. Tests/Pi has real device trees, and tries "header" on them.
COUNTER = (ROOT / "boards/wiring/counter.toml").read_text().replace('uart = "header"', 'uart = "uart0"')
UP, LED = 17, 22


@pytest.fixture
def dress(guest):
    """Gives the guest a device tree, chips in some order, and a header UART."""
    chips, apps = [], []
    guest.run("mount -t tmpfs none /sys/firmware; mkdir -p /sys/firmware/devicetree/base; ln -s ttyS1 /dev/ttyAMA0")

    def dress(compatible, labels, text=COUNTER):
        guest.run(f"printf '{compatible}' >/sys/firmware/devicetree/base/compatible; : >{TRACING}/trace")
        chips.extend(Chip(guest, label, lines=54) for label in labels)
        apps.append(App(guest, "counter", text))
        return apps[-1], chips

    yield dress
    for app in apps:
        app.kill()
    for chip in chips:
        chip.destroy()
    guest.run("umount /sys/firmware; rm /dev/ttyAMA0")


@pytest.mark.parametrize(
    ("compatible", "labels", "header"),
    [
        (PI_5, ["pinctrl-rp1", *OTHERS], 0),
        (PI_5, [*OTHERS, "pinctrl-rp1"], 4),
        (PI_4, ["pinctrl-bcm2711", "raspberrypi-exp-gpio"], 0),
    ],
    ids=["pi5-first", "pi5-fifth", "pi4"],
)
def test_one_file_drives_the_same_header_pins(guest, dress, uart, compatible, labels, header):
    app, chips = dress(compatible, labels)
    app.wait_for("opened /dev/ttyAMA0")
    assert chips[header].device == f"/dev/gpiochip{header}"
    chips[header].drive(UP, False)
    assert uart.line() == "count 1"
    assert [chip.levels(LED) for chip in chips] == [[0, 1] if chip is chips[header] else [] for chip in chips]
    assert "J8:15 (GPIO22) is held by 'counter'" in guest.attempt("sprocket doctor")[1]


def test_a_named_board_that_is_not_this_one_is_refused(dress):
    app, chips = dress(PI_4, ["pinctrl-rp1"], COUNTER.replace('"auto"', '"raspberry-pi-5"'))
    assert app.wait() == 78
    assert "but this machine is a Raspberry Pi 4 Model B" in app.log()
    assert chips[0].writes(LED) == []


def test_a_chip_that_matches_twice_is_refused(dress):
    app, chips = dress(PI_5, ["pinctrl-rp1", "pinctrl-rp1"])
    assert app.wait() == 69
    assert "2 chips match" in app.log()
    assert [chip.writes(LED) for chip in chips] == [[], []]


def test_a_chip_can_be_named_by_its_parent_device(guest, chip):
    parent = chip.lines.split("/")[-2]
    guest.write("/run/w.toml", f'format = 1\n[pins.a]\nchip = "{parent}"\nline = 3\n')
    guest.run("sprocket pins set a on --for 10ms --board /run/w.toml")
    assert chip.levels(3) == [1, 0]


def test_pins_can_be_tried_by_name(guest, chip):
    guest.write("/run/w.toml", wiring({"in": 'active = "low"', "out": 'active = "low"'}, UART))
    pins = "SPROCKET_BOARD=/run/w.toml sprocket pins"
    assert guest.run(f"{pins} get in") == "on"
    guest.run(f"{pins} watch in --json >/run/watched 2>&1 & echo $! >/run/watcher")
    for count, is_high in enumerate([True, False, False], start=1):
        until(lambda count=count: guest.run("wc -l </run/watched") == str(count), "the next reading")
        chip.drive(0, is_high)
    watched = guest.run(
        "p=$(cat /run/watcher); kill $p; while [ -e /proc/$p/fd/0 ]; do sleep 0.1; done; cat /run/watched"
    )
    assert [json.loads(line)["isOn"] for line in watched.splitlines()] == [True, False, True]
    guest.run(f"{pins} set out on --for 100ms")
    assert chip.levels(1) == [0, 1]


def test_a_loopback_test_fails_on_a_stuck_pin_and_passes_with_a_wire(guest, chip):
    guest.write("/run/w.toml", wiring({"in": "", "out": ""}, UART))
    status, output = guest.attempt("sprocket pins test out in --board /run/w.toml")
    assert (status, output.split(";")[0]) == (1, "'out' was driven high, but 'in' is low")
    # The dead time of another pair gives this slow stand-in for a wire time to follow.
    slow = {"in": "", "out": "", "a": 'interlock = "b"\ndead-time = "1s"', "b": ""}
    guest.write("/run/w.toml", wiring(slow, UART))
    output = guest.run(f"""
        while read -r level <{chip.lines}/sim_gpio1/value; do
          if [ $level = 1 ]; then {chip.pull(0, True)}; else {chip.pull(0, False)}; fi; sleep 0.05
        done &
        trap "kill $!" EXIT; sprocket pins test out in --board /run/w.toml
    """)
    assert output == "'in' follows 'out'"


def test_ports_prints_blocks_that_find_each_adapter(guest, adapter):
    for number in ["ONE", "TWIN", "TWIN"]:
        adapter(number).plug()
    blocks = guest.run("udevadm settle; sprocket ports")
    assert [line for line in blocks.splitlines() if line.startswith("usb")] == [
        'usb = { vendor = "0403", product = "6001", serial = "ONE" }',
        'usb = { vendor = "0403", product = "6001", serial = "TWIN", path = "1-2" }',
        'usb = { vendor = "0403", product = "6001", serial = "TWIN", path = "1-3" }',
    ]
    guest.write("/run/w.toml", f"format = 1\n{blocks}\n")
    assert guest.run("sprocket doctor --board /run/w.toml").count("can be used") == 3


def test_the_doctor_finds_each_obstacle_and_gives_its_fix(guest, start, chip):
    start()
    guest.write(
        "/run/w.toml", wiring({"a": ""}, UART) + '[ports.b]\ndevice = "/dev/ttyS0"\n[ports.c]\ndevice = "/dev/none"\n'
    )
    output = guest.run("""
        cp /usr/bin/sleep /run/ModemManager; /run/ModemManager 600 & modem=$!
        setsid agetty -L ttyS0 vt100 & getty=$!
        until ls -l /proc/$getty/fd | grep -q ttyS0; do sleep 0.1; done
        sprocket doctor --json --board /run/w.toml || [ $? = 1 ]; kill $modem $getty
    """)
    problems = {f["message"]: f["fix"] for f in json.loads(output) if f["verdict"] == "problem"}
    expected = {
        "it is held by 'TestRig'": "stop that program",
        "/dev/none is not there": "plug it in",
        "'TestRig' (process": "stop it",
        "the kernel writes its messages to /dev/ttyS0": "console=",
        "a login console": "serial-getty@ttyS0.service",
        "ModemManager is running": "ID_MM_DEVICE_IGNORE",
    }
    assert len(problems) == len(expected), problems
    for cause, fix in expected.items():
        assert any(cause in message and fix in advice for message, advice in problems.items()), problems

    status, output = guest.attempt("setpriv --reuid=65534 --regid=65534 --clear-groups sprocket doctor")
    assert status == 1
    assert f"no permission to open {chip.device}, which belongs to root" in output
