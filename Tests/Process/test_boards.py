"""Names, UARTs and `boot-config` on boards that are made of plain files. Tests/Pi has the real drivers."""

import json
import os
import subprocess

import pytest
from fake_buses import SOC, FakeBuses
from helpers import PINS, ROOT

COMMON_PIS = ["400", "500", "4-compute-module", "5-compute-module", "3-model-a-plus"]


@pytest.fixture
def run(binaries, tmp_path):
    """Runs a program of ours where wiring.toml has some tables."""

    def run(command, tables, board="auto", on=None):
        (tmp_path / "wiring.toml").write_text(f'format = 1\nboard = "{board}"\n{tables}\n')
        program, *words = command.split()
        environment = os.environ | (on.environment if on else {})
        done = subprocess.run(
            [binaries / program, *words], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.fixture
def machine(tmp_path, pty):
    fake = FakeBuses(tmp_path)

    def machine(compatible, ttys=None):
        fake.write("sys/firmware/devicetree/base/compatible", f"{compatible}\0")
        for name, node in (ttys or {}).items():
            (fake.root / "dev" / name).symlink_to(pty.link)
            fake.link(f"sys/class/tty/{name}", f"{SOC}/{node}/port:0/port:0.0/tty/{name}")
            fake.link(f"{SOC}/{node}/of_node", f"sys/firmware/devicetree/base/soc/{node}")
        return fake

    return machine


@pytest.mark.parametrize(
    ("name", "taken", "meant"),
    [("GPIO. 7", "J8:26", "J8:7"), ("gpio.21", "J8:40", "J8:29"), ("GPIO_04", "J8:7", "J8:16")],
)
def test_a_name_of_wiringpis_is_warned_of_with_both_pins(run, name, taken, meant):
    status, _, errors = run("sprocket check wiring.toml", f'pins.a.pin = "{name}"')
    assert status == 0
    assert f"is taken for {taken} (" in errors
    assert f"WiringPi means {meant} (" in errors
    assert run("sprocket check wiring.toml", 'pins.a.pin = "GPIO7"\npins.b.pin = "GPIO_21"')[2] == ""


@pytest.mark.parametrize(
    ("board", "name", "advice"),
    [
        ("beaglebone-black", "GPIO_113", "'sprocket pinout beaglebone-black'"),
        ("beaglebone-black", "P9_1_2", "'sprocket pinout beaglebone-black'"),
        ("radxa-rock-5b", "GPIO3_D1", "'sprocket pinout radxa-rock-5b'"),
        ("orange-pi-zero-3", "PA5", "'sprocket pinout orange-pi-zero-3'"),
        ("auto", "!gpio17", 'for !, add active = "low"'),
        ("auto", "^!GPIO17", 'for ^, add bias = "pull-up"'),
        ("auto", "GPIO.29", "how WiringPi names J8:40"),
        ("auto", "wPi 0", "how WiringPi names J8:11"),
    ],
)
def test_a_pin_is_never_guessed_from_its_spelling(run, board, name, advice):
    status, _, errors = run("sprocket check wiring.toml", f'pins.a.pin = "{name}"', board)
    assert status == 78
    assert "did you mean" not in errors
    assert advice in errors


@pytest.mark.parametrize("model", COMMON_PIS)
def test_a_common_pi_gets_as_far_as_its_chip(run, machine, model):
    tables = "".join(f'pins.{name}.pin = "GPIO{20 + index}"\n' for index, name in enumerate(PINS["counter"]))
    tables += 'ports.console.uart = "uart0"'
    status, _, errors = run("counter --board wiring.toml", tables, on=machine(f"raspberrypi,{model}"))
    chip = {"3": "bcm2835", "4": "bcm2711", "5": "rp1"}[model[0]]
    assert (status, f"pin 'up' (pinctrl-{chip} line 20)" in errors) == (69, True), errors


@pytest.mark.parametrize("board", ["auto", "raspberry-pi-5"])
def test_a_check_warns_on_a_board_that_would_refuse_the_file(run, machine, board):
    status, _, errors = run("sprocket check wiring.toml", 'pins.a.pin = "GPIO17"', board, on=machine("acme,one"))
    assert status == 0
    assert "warning: " in errors
    assert "this machine is an unknown board (acme,one)" in errors


@pytest.mark.parametrize(
    ("compatible", "ttys", "uart", "path"),
    [
        ("raspberrypi,4-model-b", {"ttyAMA3": "serial@7e201600"}, "uart3", "/dev/ttyAMA3"),
        ("raspberrypi,4-model-b", {"ttyAMA1": "serial@7e201600"}, "uart3", "/dev/ttyAMA1"),
        ("raspberrypi,400", {"ttyS0": "serial@7e215040"}, "header", "/dev/ttyS0"),
        ("raspberrypi,400", {"ttyAMA0": "serial@7e201000"}, "header", "/dev/ttyAMA0"),
        ("raspberrypi,500", {"ttyAMA0": "serial@30000", "ttyAMA10": "serial@7d001000"}, "header", "/dev/ttyAMA0"),
        ("xunlong,orangepi-zero3", {"ttyS1": "serial@5000400", "ttyS5": "serial@5001400"}, "uart5", "/dev/ttyS5"),
        ("xunlong,orangepi-zero3", {"ttyS1": "serial@5001400"}, "header", "/dev/ttyS1"),
    ],
)
def test_a_uart_is_found_by_its_controller(run, machine, compatible, ttys, uart, path):
    fake = machine(compatible, ttys)
    _, output, errors = run("sprocket doctor --board wiring.toml", f'ports.a.uart = "{uart}"', on=fake)
    assert f"{path} can be used" in output, errors


@pytest.mark.parametrize(
    ("compatible", "ttys", "complaint"),
    [
        ("xunlong,orangepi-zero3", {"ttyS1": "serial@5000400"}, "enable uart5"),
        ("raspberrypi,4-model-b", {}, "enable_uart=1"),
        ("raspberrypi,4-model-b", {"ttyS0": "serial@7e215040", "ttyAMA0": "serial@7e201000"}, "does not say if"),
    ],
)
def test_another_uart_is_never_taken_for_the_headers(run, machine, compatible, ttys, complaint):
    fake = machine(compatible, ttys)
    status, output, _ = run("sprocket doctor --board wiring.toml", 'ports.a.uart = "header"', on=fake)
    assert (status, complaint in output) == (1, True), output


@pytest.mark.parametrize(("line", "is_routed"), [(18, True), (40, False)])
def test_the_doctor_sees_a_pwm_controller_that_is_routed_to_other_pins(run, machine, line, is_routed):
    fake, tree = machine("raspberrypi,4-model-b"), "sys/firmware/devicetree/base/soc"
    cells = {"pwm@7e20c000/pinctrl-0": 7, "gpio@7e200000/pwm/phandle": 7, "gpio@7e200000/pwm/brcm,pins": line}
    for path, number in cells.items():
        fake.write(f"{tree}/{path}", f"\0\0\0{chr(number)}")
    status, output, _ = run("sprocket doctor --board wiring.toml", 'pwm.fan.pin = "GPIO18"', on=fake)
    assert (status == 0, "routed to other pins" not in output) == (is_routed, is_routed), output


def test_the_manuals_boot_config_is_what_the_tool_prints(run):
    page = (ROOT / "docs/first-board.md").read_text()
    wiring, printed = (page.split(f"```{language}\n")[1].split("```")[0] for language in ["toml", "ini"])
    assert run("sprocket boot-config", wiring.split("\n", 2)[2], "raspberry-pi-4b")[1] == printed


def test_a_line_that_ends_in_a_backslash_can_be_followed_by_any_letter(run):
    status, output, _ = run("sprocket check wiring.toml", 'ports.a.device = """/dev/caf\\\n  é"""')
    assert (status, "/dev/café" in output) == (0, True)


def test_the_list_and_the_readme_say_what_has_run_where(run):
    readme = (ROOT / "README.md").read_text().splitlines()
    text = run("sprocket boards", "")[1]
    for board in json.loads(run("sprocket boards --json", "")[1]):
        [row] = [line for line in readme if line.startswith("|") and f"`{board['name']}`" in line]
        assert [cell.strip() for cell in row.split("|")[2:4]] == [board["hasRun"], board["installsOn"]]
        assert f"{board['hasRun']}; a package installs on {board['installsOn']}" in text


def settings(output):
    return [line for line in output.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize(
    ("tables", "lines"),
    [
        ('pins.relay = { pin = "GPIO27", active = "low", safe = "off" }', ["gpio=27=op,dh"]),
        ('pins.a = { pin = "J8:7", max-on = "1s" }', ["gpio=4=op,dl"]),
        ('pins.a = { pin = "GPIO5", safe = "on" }', ["gpio=5=op,dh"]),
        ('pins.a = { pin = "GPIO5", safe = "hold", active = "low" }', ["gpio=5=op,dh"]),
        ('pins.a = { pin = "GPIO20", active = "low", drive = "open-drain" }', ["gpio=20=ip,pu"]),
        ('pins.a = { pin = "GPIO5", interlock = "b" }\npins.b.pin = "GPIO6"', ["gpio=5=op,dl", "gpio=6=op,dl"]),
        ('pins.a = { pin = "GPIO5", off-when = "b" }\npins.b.pin = "GPIO6"', ["gpio=5=op,dl"]),
        ('pins.button = { pin = "GPIO17", active = "low", bias = "pull-up" }', []),
        ('ports.a.uart = "header"', ["enable_uart=1"]),
        ('ports.a = { uart = "header", mode = "8E1" }', ["enable_uart=1", "dtoverlay=disable-bt"]),
        ('ports.a.uart = "uart3"\nspi.b.bus = "spi0"', ["dtparam=spi=on", "dtoverlay=uart3"]),
        ('i2c.a = { bus = "i2c1", address = 0x44 }\ni2c.b = { bus = "i2c1", address = 0x45 }', ["dtparam=i2c_arm=on"]),
        ('spi.a = { bus = "spi1", select = 2 }\nspi.b = { bus = "spi1", select = 0 }', ["dtoverlay=spi1-3cs"]),
        ('pwm.a.pin = "GPIO12"', ["dtoverlay=pwm,pin=12,func=4"]),
        ('pwm.a.pin = "GPIO18"\npwm.b.pin = "GPIO13"', ["dtoverlay=pwm-2chan,pin=18,func=2,pin2=13,func2=4"]),
        ('sensors.a.one-wire = "28-000000123456"', ["dtoverlay=w1-gpio"]),
        ('sensors.a = { one-wire = "28-000000123456", pin = "J8:11" }', ["dtoverlay=w1-gpio,gpiopin=17"]),
    ],
)
def test_boot_config_prints_what_a_wiring_needs(run, tmp_path, tables, lines):
    status, output, errors = run("sprocket boot-config", tables, "raspberry-pi-4b")
    assert (status, settings(output)) == (0, ["[all]", *lines]), errors
    assert "For spi1" not in output
    assert [path.name for path in tmp_path.iterdir()] == ["wiring.toml"]


def test_boot_config_drives_no_pin_that_may_be_an_input_until_the_app_says(run, binaries):
    tables = "".join(f'pins.{name}.pin = "GPIO{20 + index}"\n' for index, name in enumerate(PINS["counter"]))
    tables += 'ports.console.device = "/dev/ttyUSB0"'
    output = run("sprocket boot-config", tables)[1]
    assert settings(output) == ["[all]"]
    assert "# If 'led' is an output, it needs gpio=22=op,dl." in output
    output = run(f"sprocket boot-config --app {binaries}/counter", tables)[1]
    assert settings(output) == ["[all]", "gpio=22=op,dl", "gpio=23=op,dl"]


def test_a_file_for_any_pi_gets_each_familys_lines(run):
    tables = 'ports.a.uart = "header"\npins.b = { pin = "GPIO9", safe = "off" }'
    mini = [word for family in ["pi02", "pi3", "pi4"] for word in (f"[{family}]", "enable_uart=1")]
    assert settings(run("sprocket boot-config", tables)[1]) == [
        *mini,
        "[pi5]",
        "dtparam=uart0=on",
        "[all]",
        "gpio=9=op,dl",
    ]
    one = run("sprocket boot-config --for raspberry-pi-cm5", tables)[1]
    assert settings(one) == ["[all]", "dtparam=uart0=on", "gpio=9=op,dl"]


def test_another_board_is_told_what_to_turn_on(run):
    tables = 'ports.a.uart = "header"\npins.relay = { pin = "PIN_7", active = "low", safe = "off" }'
    assert run("sprocket boot-config", tables, "radxa-rock-5b")[1].splitlines() == [
        "On a Radxa ROCK 5B:",
        "- Port a is uart2: load the overlay rk3588-uart2-m0.",
        "- Overlays are chosen with 'sudo rsetup' on Radxa OS, and in /boot/armbianEnv.txt on Armbian.",
        "- Give 'relay' a resistor to its supply, to hold it off until the app starts.",
    ]
