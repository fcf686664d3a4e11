"""Stored state on a real disk, `sprocket unit`, and what `sprocket package` refuses. The lab installs the packages."""

import json
import signal
import subprocess

import pytest
from helpers import PINS, ROOT, with_stand_ins

STORES = '[app]\nstores = true\nstore-interval = "1h"'


def test_state_is_flushed_at_a_stop_private_and_locked(start, pty, tmp_path):
    state = {"STATE_DIRECTORY": f"{tmp_path}/new/state"}
    app = start("TestRig", STORES, state, waits_for="status connected")
    pty.peer.do("store 1")
    assert pty.peer.line() == "saved 1"
    pty.peer.do("store 2")
    assert start("TestRig", STORES, state, waits_for="another process keeps its state").wait() == 1
    app.process.send_signal(signal.SIGTERM)
    assert app.wait() == 0
    file = tmp_path / "new/state/tally.json"
    assert json.loads(file.read_text())["value"]["count"] == 2
    assert file.stat().st_mode & 0o077 == file.parent.stat().st_mode & 0o077 == 0
    start("TestRig", STORES, state, waits_for="stored restored 2")


def test_a_simulation_never_touches_real_state(binaries, tmp_path):
    pins = "".join(f'{name} = {{ pin = "virtual" }}\n' for name in PINS["TestRig"])
    (tmp_path / "wiring.toml").write_text(f'format = 1\n[pins]\n{pins}[ports.console]\ndevice = "/dev/x"\n{STORES}')
    (tmp_path / "script").write_text('1s send console "store 4\\n"\n')
    command = [binaries / "TestRig", "--simulate", "--board", "wiring.toml", "--script", "script"]
    done = subprocess.run(command, cwd=tmp_path, env={"STATE_DIRECTORY": "state"}, capture_output=True, text=True)
    assert "saved 4" in done.stdout
    assert not (tmp_path / "state").exists()


def fitted(binaries, tmp_path, tables):
    (tmp_path / "wiring.toml").write_text(f'format = 1\nboard = "auto"\n{tables}\n')
    subprocess.run([binaries / "sprocket", "unit", "door", "--output", "etc"], cwd=tmp_path, check=True)
    unit = (tmp_path / "etc/systemd/system/door.service").read_text().splitlines()
    classes = [line.removeprefix("DeviceAllow=char-").removesuffix(" rw") for line in unit if "DeviceAllow=" in line]
    rules = (tmp_path / "etc/udev/rules.d/99-sprocket-door.rules").read_text().splitlines()
    return classes, [line for line in rules if "ID_MM_DEVICE_IGNORE" in line], any("modprobe@" in x for x in unit)


@pytest.mark.parametrize(
    ("tables", "classes", "match"),
    [
        ('[ports.a]\ndevice = "/dev/ttyAMA0"', ["ttyAMA"], 'KERNEL=="ttyAMA0"'),
        ('[ports.a]\ndevice = "/dev/serial/by-id/usb-x"', ["ttyACM", "ttyUSB"], 'SYMLINK=="serial/by-id/usb-x"'),
        ('[ports.a]\ndevice = "/dev/gps"', ["tty?*", "ttyACM", "ttyUSB"], 'SYMLINK=="gps"'),
        ('[ports.a]\nusb = { vendor = "0403", path = "1-1.2" }', ["ttyACM", "ttyUSB"], 'KERNELS=="1-1.2", ATTRS{idV'),
        ("[ports.a]\nusb = { serial = 'a\", RUN+=\"b*' }", ["ttyACM", "ttyUSB"], 'ATTRS{serial}=="a???RUN???b?", G'),
    ],
)
def test_the_unit_and_the_rules_fit_a_port(binaries, tmp_path, tables, classes, match):
    allowed, rules, loads_modules = fitted(binaries, tmp_path, tables)
    assert allowed == classes
    assert [match in rule for rule in rules] == [True]
    assert loads_modules == ("ttyUSB" in classes)


def test_the_unit_passes_the_apps_own_flags_on(binaries):
    command = [binaries / "sprocket", "unit", "door", "--board", ROOT / "boards/wiring/counter.toml"]
    for options, flags in [([], ["--flight-recorder"]), (["--no-recorder", "--allow-control"], ["--allow-control"])]:
        unit = subprocess.check_output(command + options, text=True).splitlines()
        assert [line.split()[3:] for line in unit if line.startswith("ExecStart=")] == [flags]


def test_a_service_that_uses_the_network_stops_before_it(binaries):
    command = [binaries / "sprocket", "unit", "door", "--board", ROOT / "Tests/Lab/wiring/counter.toml"]
    assert "After=network.target" not in subprocess.check_output(command, text=True).splitlines()
    assert "After=network.target" in subprocess.check_output([*command, "--network"], text=True).splitlines()


def test_a_package_carries_the_notices_of_the_code_inside_it(binaries, tmp_path):
    command = [binaries / "sprocket", "package", "levels", "--no-service", "--version", "1", "--output", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    subprocess.run(["dpkg-deb", "--raw-extract", *tmp_path.glob("*.deb"), tmp_path / "tree"], check=True)
    notices = (tmp_path / "tree/usr/share/doc/levels/copyright").read_text()
    assert f"Sprocket, under this licence:\n\n{(ROOT / 'LICENSE').read_text()}" in notices
    assert "Permission is hereby granted" in notices.partition("Mark Gillard")[2]
    subprocess.run(["md5sum", "--check", "--quiet", "DEBIAN/md5sums"], cwd=tmp_path / "tree", check=True)
    changes = ["dpkg-parsechangelog", "-S", "Version", "-l", tmp_path / "tree/usr/share/doc/levels/changelog.gz"]
    assert subprocess.check_output(changes, text=True) == "1\n"


@pytest.mark.parametrize(
    ("system", "complaint"), [("armhf\\ntrixie", "needs 64 bits"), ("arm64\\nbookworm", "builds for Debian 13")]
)
def test_deploy_refuses_a_system_that_no_package_suits_and_keeps_the_host_as_text(
    binaries, tmp_path, system, complaint
):
    host = "pi@my board'; $(touch x) \"`y`"
    stand_in = f'printf "%s\\n" "${{@: -3:2}}" >{tmp_path}/words; printf "Welcome\\n{system}\\n1000\\n"'
    command = [binaries / "sprocket", "deploy", host, "counter", "--board", "boards/wiring/counter.toml"]
    done = subprocess.run(
        command, cwd=ROOT, env=with_stand_ins(tmp_path, {"ssh": stand_in}), capture_output=True, text=True
    )
    assert (done.returncode, complaint in done.stderr) == (69, True), done.stderr
    assert (tmp_path / "words").read_text().splitlines() == ["--", host]


def test_a_child_that_lingers_does_not_hold_back_the_safe_state(binaries):
    command = [binaries / "sprocket", "unit", "door", "--board", ROOT / "boards/wiring/counter.toml"]
    assert "KillMode=mixed" in subprocess.check_output(command, text=True).splitlines()


def test_a_file_for_any_board_allows_the_devices_of_each(binaries, tmp_path):
    assert fitted(binaries, tmp_path, '[pins.a]\npin = "GPIO17"') == (["gpiochip"], [], False)
    assert {"ttyAMA", "ttyS"} <= set(fitted(binaries, tmp_path, '[ports.a]\nuart = "uart0"')[0])


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        (["unit", "a\nExecStart=x"], 64, "cannot name a service"),
        (["unit", "lock"], 64, "a folder or a user of the system"),
        (["package", "counter", "--version", "1\nDepends: x"], 64, "no Debian version"),
        (["package", "counter", "--target", "pi"], 64, "use debian13-arm64"),
        (["package"], 64, "say which"),
        (["package", "marquee"], 78, "does not fit marquee"),
    ],
)
def test_what_cannot_be_deployed_is_refused(binaries, words, status, complaint):
    command = [binaries / "sprocket", *words, "--board", "boards/wiring/counter.toml"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, complaint in done.stderr) == (status, True), done.stderr


def test_two_packages_of_one_name_can_be_made_at_once(binaries, tmp_path):
    package = f"{binaries}/sprocket package --no-service --name twin --output {tmp_path}"
    # The whole of the second is made in the middle of the first.
    stand_in = (
        f'[ "$1" = --version ] || [ "$INNER" ] || (cd {ROOT}; INNER=1 {package} levels --version 2 >&2)\n'
        "echo shlibs:Depends=libc6\n"
    )
    environment = with_stand_ins(tmp_path, {"dpkg-shlibdeps": stand_in})
    subprocess.run(f"{package} counter --version 1", shell=True, cwd=ROOT, env=environment, check=True)
    for version, product in [(1, "counter"), (2, "levels")]:
        [made] = tmp_path.glob(f"twin_{version}_*.deb")
        assert f"{product}_main".encode() in subprocess.check_output(["dpkg-deb", "--fsys-tarfile", made])
