"""The Linux side of the buses, `sprocket read`, `scan` and `doctor`, on files that stand in for a kernel."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from fake_buses import HWMON, IIO, PROBE, PWM, WIRING, FakeBuses
from helpers import PATIENCE, ROOT, until
from pytest import approx  # noqa: PT013


@pytest.fixture
def buses(tmp_path):
    return FakeBuses(tmp_path)


@pytest.fixture
def tool(binaries, buses):
    def run(*words, table=None, status=0):
        if table:
            buses.wiring.write_text(f'format = 1\nboard = "auto"\n{table}\n')
        command = [binaries / "sprocket", *words, "--board", buses.wiring]
        done = subprocess.run(
            command, env=os.environ | buses.environment, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + (done.stderr if status else "")

    return run


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("AIR --as SHT3x", {"celsius": approx(85.523, abs=0.001), "humidity": approx(74.585, abs=0.001)}),
        ("adc --as mcp3008 --channel 7", {"volts": approx(0x2A5 * 3.3 / 1024)}),
        ("soil", {"celsius": -10.125}),
        ("sky", {"pascals": approx(100653.25)}),
    ],
)
def test_read(tool, words, expected):
    assert json.loads(tool("read", *words.split(), "--json")) == expected


def test_read_converts_the_kernels_units(tool, buses):
    assert tool("read", "it", table='sensors.it = { hwmon = "7-0048", channel = "Temp1" }') == "celsius -10.125\n"
    for name, text in {
        "voltage2_raw": "-100",
        "voltage_offset": "4",
        "voltage_scale": "9",
        "voltage2_scale": "0.5",
    }.items():
        buses.write(f"{IIO}/in_{name}", text + "\n")
    assert tool("read", "it", table='sensors.it = { iio = "7-0076", channel = "in_voltage2_raw" }') == "volts -0.048\n"


@pytest.mark.parametrize(
    ("table", "part", "files", "expected"),
    [
        ('i2c.it = { bus = "i2c1", address = 0x23 }', "bh1750", {}, "nothing answers at 0x23 on /dev/i2c-7"),
        ('i2c.it = { bus = "i2c1", address = 0x76 }', "bmp280", {}, "the kernel's driver 'bmp280' has 0x76"),
        ('i2c.it = { bus = "i2c1", address = 0x44 }', "sht3x", {"dev/i2c-7": "smbus\n"}, "speaks only SMBus"),
        ('i2c.it = { bus = "virtual" }', "sht3x", {}, "connected to nothing"),
        ('spi.it = { bus = "spi1", select = 1 }', "mcp3008", {}, "put dtoverlay=spi1-2cs in config.txt"),
        ('sensors.it = { one-wire = "28-000000123456" }', None, {PROBE: ""}, "gave no good answer"),
        ('sensors.it = { one-wire = "28-000000123456" }', None, {PROBE: "00 " * 9}, "does not answer"),
        ('sensors.it = { one-wire = "28-00000000beef" }', None, {}, "or write '28-000000123456'"),
        ('sensors.it = { iio = "7-0076", channel = "temp" }', None, {}, "has no channel 'temp'; write 'pressure'"),
        ('sensors.it = { hwmon = "7-0048", channel = "temp1" }', None, {f"{HWMON}/temp1_fault": "1\n"}, "has failed"),
        ('sensors.it = { hwmon = "7-0048", channel = "temp1" }', None, {f"{HWMON}/temp1_input": "\x1b[J"}, '"\\x1b[J"'),
    ],
)
def test_read_says_why_there_is_no_reading(tool, buses, table, part, files, expected):
    for path, text in files.items():
        buses.write(path, text)
    assert expected in tool("read", "it", *(["--as", part] if part else []), table=table, status=1)


def test_read_says_what_to_give(tool):
    assert "give --as sht3x or ina219" in tool("read", "air", status=64)
    assert "give --as mcp3008 or max31855" in tool("read", "adc", "--as", "sht3x", status=64)
    assert "has no sensor 'fan'" in tool("read", "fan", status=64)


def test_scan(tool):
    assert tool("scan", "I2C-1").splitlines() == [
        "i2c1  0x40  [i2c.servos]",
        "i2c1  0x44  [i2c.air]",
        "i2c1  0x76  held by the kernel's driver 'bmp280'",
    ]
    assert {"bus": "/dev/i2c-8", "address": "0x40", "parts": ["ina219", "pca9685"]} in json.loads(
        tool("scan", "--json")
    )


def test_doctor_names_what_is_missing(tool, buses):
    assert "problem" not in tool("doctor")
    (buses.root / "dev/i2c-7").unlink()
    assert "modprobe i2c-dev" in tool("doctor", status=1)
    for folder in ("bus", "class"):
        shutil.rmtree(buses.root / "sys" / folder)
    report = tool("doctor", status=1)
    for fix in ("dtparam=i2c_arm=on", "dtparam=spi=on", "dtoverlay=pwm,pin=18,func=2", "dtoverlay=w1-gpio"):
        assert fix in report


@pytest.fixture
def start(binaries, buses, tmp_path):
    """Starts the workload that reads five sensors and drives three loads."""
    environment = os.environ | buses.environment | {"WORKLOAD": "parts", "STATE_DIRECTORY": str(tmp_path)}
    started = []

    def run(*flags):
        with (tmp_path / "log").open("a") as log:
            command = [binaries / "workloads", "--board", buses.wiring, *flags]
            started.append(subprocess.Popen(command, env=environment, stderr=log))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def wait_for_loads(buses):
    until(lambda: "0600000008" in buses.lines("dev/i2c-7"), "the PCA9685 to follow a reading")
    until(lambda: "02" in buses.lines("dev/spidev3.1") and buses.pwm("enable") == "1", "the other loads to be on")


def loads(buses):
    return buses.pwm("duty_cycle"), buses.pwm("enable"), buses.lines("dev/i2c-7")[-1], buses.lines("dev/spidev3.1")[-1]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGSEGV, signal.SIGKILL], ids=lambda ending: ending.name)
def test_every_load_goes_off_however_the_app_ends(start, buses, tmp_path, ending):
    app = start()
    wait_for_loads(buses)
    assert buses.pwm("period") == "40000"
    if ending == signal.SIGSEGV:
        # The handler waits only so long for a write that is under way, so the loads are first brought to rest.
        buses.write(PROBE, "")
        until(lambda: "part 'soil'" in (tmp_path / "log").read_text(), "the probe to fail")
        until(lambda: loads(buses) == ("10000", "1", "0600000004", "01"), "the loads to rest")
    app.send_signal(ending)
    app.wait(PATIENCE)
    if ending == signal.SIGKILL:
        assert buses.pwm("duty_cycle") != "0"
        assert start("--safe-state").wait(PATIENCE) == 0
    assert loads(buses) == ("0", "1", "fd10", "00")


def test_a_bus_that_never_returns_holds_up_neither_the_others_nor_a_stop(start, buses):
    buses.wiring.write_text(WIRING.replace('"/dev/i2c-8", address = 0x44', '"/dev/i2c-8", address = 0x45'))
    app = start()
    until(lambda: buses.lines("dev/i2c-8"), "the bus to stick")
    before = len(buses.lines("dev/i2c-7"))
    until(lambda: len(buses.lines("dev/i2c-7")) > before + 20, "readings on the other buses")
    app.terminate()
    assert app.wait(PATIENCE) == 0


def test_a_channel_is_adopted_and_has_its_safe_duty_after_a_stop(start, buses):
    buses.wiring.write_text(WIRING.replace('"25kHz"', '"25 KHz", safe = "40%", active = "low"'))
    for name, text in {"period": "1000000", "duty_cycle": "900000", "polarity": "inversed", "enable": "1"}.items():
        buses.write(f"{PWM}/pwm0/{name}", text + "\n")
    app = start()
    until(lambda: buses.pwm("duty_cycle") in ("30000", "20000") and buses.pwm("enable") == "1", "the fan to run")
    app.terminate()
    assert app.wait(PATIENCE) == 0
    assert [buses.pwm(name) for name in ("period", "duty_cycle", "polarity", "enable")] == [
        "40000",
        "24000",
        "normal",
        "1",
    ]


def test_a_channel_that_another_program_disables_is_set_up_again(start, buses, tmp_path):
    start()
    wait_for_loads(buses)
    assert "lost its settings" not in (tmp_path / "log").read_text()
    buses.write(f"{PWM}/pwm0/enable", "0\n")
    until(lambda: buses.pwm("enable") == "1", "the channel to be enabled again")
    until(lambda: "its channel has lost its settings" in (tmp_path / "log").read_text(), "the warning")


def test_cooler_records_its_buses_and_the_recording_replays(binaries, buses, tmp_path):
    recording, environment = tmp_path / "run.jsonl", os.environ | buses.environment | {"STATE_DIRECTORY": str(tmp_path)}
    command = [binaries / "cooler", "--board", ROOT / "boards/wiring/cooler.toml", "--record", recording]
    with subprocess.Popen(command, env=environment) as app:
        try:
            until(lambda: recording.exists() and "celsius" in recording.read_text(), "a reading")
            until(lambda: buses.pwm("enable") == "1", "the fan to run")
            status = subprocess.run(
                [binaries / "sprocket", "status", "cooler", "--json"], capture_output=True, check=True
            )
        finally:
            app.terminate()
    air = json.loads(status.stdout)["devices"][0]
    assert (air["kind"], air["name"], air["state"], air["failures"]) == ("i2c", "air", "connected", 0)
    assert air["receivedBytes"] >= 6
    lines = [json.loads(line) for line in recording.read_text().splitlines()]
    traffic = {(line["port"], line.get("sent") or line.get("received")) for line in lines if line["type"] == "port"}
    assert traffic >= {("air", "\x24\x00"), ("air", "\xbe\xef\x92" * 2)}
    assert (app.returncode, buses.pwm("duty_cycle")) == (0, "0")
    subprocess.run([binaries / "cooler", "--replay", recording], check=True)


def test_an_app_does_not_start_without_the_controller_of_a_load(start, buses, tmp_path):
    (buses.root / "sys/class/pwm/pwmchip2").unlink()
    assert start().wait(PATIENCE) == 69
    assert "PWM channel 'fan': pwm0 is not turned on; put dtoverlay=pwm" in (tmp_path / "log").read_text()
    assert start("--safe-state").wait(PATIENCE) == 0
