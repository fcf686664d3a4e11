"""The arm64 packages on an emulated Pi 3 and Pi 4."""

import json
import signal

import pytest
from helpers import until
from pi import PI_3

TOP = 'format = 1\nboard = "auto"\n'
# Header pin: the number of its line, from Raspberry Pi's documentation. Pins 3, 5, 8 and 10 belong to buses.
HEADER = {7: 4, 11: 17, 12: 18, 13: 27, 15: 22, 16: 23, 18: 24, 19: 10, 21: 9, 22: 25, 23: 11, 24: 8}
HEADER |= {26: 7, 27: 0, 28: 1, 29: 5, 31: 6, 32: 12, 33: 13, 35: 19, 36: 16, 37: 26, 38: 20, 40: 21}
RIG = f"""{TOP}
ports.console.uart = "header"
[pins]
sensor = {{ pin = "J8:11", poll = "20ms" }}
pump.pin = "J8:13"
relay = {{ pin = "GPIO22", active = "low" }}
brake = {{ pin = "BOARD16", safe = "on" }}
forward.pin = "virtual"
reverse.pin = "virtual"
lamp.pin = "virtual"
"""


def test_the_board_is_detected(pi):
    rows = json.loads(pi.run("sprocket boards --json"))
    [row] = [row for row in rows if row["isThisMachine"]]
    assert row["title"] == pi.model.title
    assert row["hasRun"].startswith("emulated")


def test_each_header_name_reaches_its_own_register_bit(pi, start):
    """Each pin spells its place on the header in binary, over six pulses, so no two can be mistaken for each other."""
    pins = "".join(f'p{pin} = {{ pin = "J8:{pin}", safe = "off" }}\n' for pin in HEADER)
    for bit in range(6):
        chosen = [pin for pin in HEADER if pin >> bit & 1]
        names = ",".join(f"p{pin}" for pin in chosen)
        pi.make_inputs()
        app = start(f"sprocket try --pulse {names} --length 10s", f"{TOP}[pins]\n{pins}", "pulse begins")
        until(lambda chosen=chosen: pi.outputs() == {HEADER[pin]: 1 for pin in chosen}, f"{names} alone to be high")
        app.signal("INT")
        app.wait()
        assert pi.outputs() == {HEADER[pin]: 0 for pin in chosen}


def test_the_example_answers_on_the_headers_uart(pi, start, uart):
    path = "/dev/ttyAMA0" if pi.model.has_pl011_on_header else "/dev/ttyS1"
    assert pi.run("ls /dev/ttyAMA0 /dev/ttyS1").split() == ["/dev/ttyAMA0", "/dev/ttyS1"]
    start("counter", pi.read("/etc/counter/wiring.toml"), f"opened {path}")
    assert pi.outputs()[22] == 0
    assert uart.ask("inc") == "count 1"
    assert pi.outputs()[22] == 1
    assert [(port["device"], port["setting"]) for port in json.loads(pi.run("sprocket ports --json"))] == [
        (path, 'uart = "header"')
    ]


@pytest.mark.parametrize(("name", "status"), [("TERM", 0), ("SEGV", 128 + signal.SIGSEGV)])
def test_outputs_are_safe_after_a_signal(pi, start, uart, name, status):
    app = start("SWIFT_BACKTRACE=enable=no testrig", RIG, "status connected")
    uart.do("reverse 1")
    assert pi.outputs() == {27: 1, 22: 0, 23: 0}
    app.signal(name)
    assert app.wait() == status
    assert pi.outputs() == {27: 0, 22: 1, 23: 1}


def test_a_polled_input_follows_its_register_bit(pi, start):
    pi.drive(17, False)
    app = start("testrig", RIG, "sensor start false")
    pi.drive(17, True)
    app.wait_for("sensor change true")


def test_the_doctor_sees_a_uart_that_is_routed_to_bluetooth(pi):
    other = "uart1" if pi.model.has_pl011_on_header else "uart0"
    pi.write("/run/w.toml", f'{TOP}ports.gps.uart = "{other}"\n')
    status, output = pi.attempt("sprocket doctor --board /run/w.toml")
    assert status == 1
    assert "is routed to other pins than the header's" in output


def test_the_doctor_compares_config_txt_with_the_running_system(pi):
    tables = 'i2c.air = { bus = "i2c1", address = 0x44 }\nspi.adc.bus = "spi0"\n'
    pi.write("/run/w.toml", f'{TOP}{tables}pins.relay = {{ pin = "GPIO27", active = "low", safe = "off" }}\n')

    def findings():
        found = json.loads(pi.attempt("sprocket doctor --json --board /run/w.toml")[1])
        return [(f["verdict"], f["message"].split(" ", 1)[1]) for f in found if f["message"].startswith("/boot")]

    # This tree has the I2C bus on, and the SPI bus off.
    pi.run("mkdir -p /boot/firmware; echo arm_64bit=1 >/boot/firmware/config.txt")
    assert findings() == [
        ("problem", "lacks dtparam=spi=on, for SPI chip 'adc'"),
        ("problem", "lacks gpio=27=op,dh, for output 'relay', off from power-up"),
    ]
    pi.run("sprocket boot-config --board /run/w.toml >>/boot/firmware/config.txt")
    assert findings() == [
        ("ok", "has dtparam=i2c_arm=on, for I²C chip 'air'"),
        ("problem", "has dtparam=spi=on, for SPI chip 'adc', but it is not in effect"),
        ("ok", "has gpio=27=op,dh, for output 'relay', off from power-up"),
    ]
    pi.run("rm -r /boot")


# QEMU's Pi 4 has no working I2C.
@pytest.mark.parametrize("pi", [PI_3], ids=["pi3"], indirect=True, scope="session")
def test_qemus_thermometer_is_read_through_the_kernels_driver_and_from_its_registers(pi, start):
    def set_temperature(celsius):
        pi.qmp("qom-set", path="thermometer", property="temperature", value=int(celsius * 1000))

    bus = pi.run("modprobe -a i2c-bcm2835 i2c-dev lm75; basename /sys/devices/platform/soc/*804000.i2c/i2c-[0-9]*")
    folder, parent = f"/sys/bus/i2c/devices/{bus}", f"{bus.removeprefix('i2c-')}-0048"
    pi.write("/run/w.toml", f'{TOP}sensors.room = {{ hwmon = "{parent}", channel = "temp1" }}\n')
    registers = f'{TOP}i2c.thermometer = {{ bus = "i2c1", address = 0x48 }}\napp.is-thermometer = true\n'
    for celsius in [23.5, -10.25]:
        set_temperature(celsius)
        pi.run(f"echo tmp105 0x48 >{folder}/new_device")
        assert pi.run(f"basename $(readlink {folder}/{parent}/driver)") == "lm75"
        assert json.loads(pi.run("sprocket read room --json --board /run/w.toml")) == {"celsius": celsius}
        pi.run(f"echo 0x48 >{folder}/delete_device")
        start("busrig", registers, f"celsius {celsius}").kill()
