"""`sprocket deploy`, through a real sshd. Each test starts from the board as the one before has left it."""

import re
import subprocess

import pytest
from bench import Chip
from helpers import BINARIES, ROOT, until
from service import Service

pytestmark = pytest.mark.long
WIRING = (ROOT / "Tests/Lab/wiring/rig.toml").read_text()
# It passes the check, and then spoils what it was given before it dies.
CRASHER = """#!/bin/sh
case "$*" in *--check* | --help | *--safe-state) exec "$(dirname "$0")/../lib/rig/rig" "$@" ;; esac
echo spoilt >"$STATE_DIRECTORY/tally.json"
echo "a planted fault" >&2
kill -SEGV $$
"""


@pytest.fixture(scope="module", autouse=True)
def header(guest):
    return Chip(guest, "lab")


@pytest.fixture
def deploy(ssh_config, cable):
    """Starts a deploy. With no package, it builds TestRig."""

    def deploy(*words, host="pi@board"):
        command = [BINARIES / "sprocket", "deploy", host, "--ssh-config", ssh_config, "--trial", "2s", *words]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, cwd=ROOT, text=True, **streams)

    cable.mend()
    return deploy


def result(process):
    output = process.communicate(timeout=900)[0]
    print(output)
    return process.returncode, output


def read_until(process, text):
    assert any(text in line for line in process.stdout), f"it ended before {text!r}"


@pytest.fixture
def build(tmp_path):
    def build(version, wiring=WIRING):
        path = tmp_path / 'my "new" wiring\'s.toml'
        path.write_text(wiring)
        return ["TestRig", "--name", "rig", "--version", version, "--board", path]

    return build


@pytest.fixture(scope="module")
def crasher(guest, ssh_config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("crasher")
    fetched = subprocess.check_output(["ssh", "-F", ssh_config, "pi@board", "cat /opt/lab/rig_1.0_amd64.deb"])
    (folder / "rig.deb").write_bytes(fetched)
    tree = folder / "tree"
    subprocess.run(["dpkg-deb", "--raw-extract", folder / "rig.deb", tree], check=True)
    (tree / "usr/lib/rig").mkdir()
    (tree / "usr/bin/rig").rename(tree / "usr/lib/rig/rig")
    (tree / "usr/bin/rig").write_text(CRASHER)
    (tree / "usr/bin/rig").chmod(0o755)
    (tree / "DEBIAN/control").write_text((tree / "DEBIAN/control").read_text().replace("Version: 1.0", "Version: 9"))
    (tree / "etc/rig/wiring.toml").write_text(WIRING.replace("line = 6", "line = 9"))
    path = folder / 'a crasher\'s "$(touch x)".deb'
    subprocess.run(["dpkg-deb", "-Zgzip", "-z1", "--root-owner-group", "--build", tree, path], check=True)
    return ["--package", path]


@pytest.fixture
def runs(guest, uart):
    """Asserts that a version is running, and answers, with the count that the first test stored."""

    def runs(version):
        rig = Service(guest, "rig")
        pid = rig.wait_until_running()
        assert guest.run("dpkg-query -W -f '${Version} ${db:Status-Status}' rig") == f"{version} installed"
        rig.wait_for("stored restored 7")
        rig.wait_for("status connected")
        # Each version that stopped has said goodbye.
        guest.uart_cable.reset_input_buffer()
        uart.do("hello")
        return pid

    return runs


def test_a_first_install_that_crashes_says_that_the_board_has_no_version(guest, deploy, crasher):
    status, output = result(deploy(*crasher))
    assert (status, output.splitlines()[-1]) == (1, "The board has no working version of rig.")
    assert guest.attempt("systemctl is-active rig || test -e /usr/bin/rig || test -e /var/lib/private/rig")[0] != 0


def test_a_first_install_and_an_upgrade(guest, deploy, build, uart, runs):
    status, output = result(deploy(*build("1")))
    assert (status, output.splitlines()[-1]) == (0, "The board runs rig 1.")
    steps = ["Connecting", "Building", "Copying", "Checking the wiring", "Installing", "It is ready"]
    assert re.search(".*".join(steps), output, re.DOTALL)
    uart.do("store 7")
    assert uart.line() == "saved 7"

    moved = WIRING.replace("line = 6", "line = 7")
    status, output = result(deploy(*build("2", moved)))
    assert status == 0
    assert output.index("Checking the wiring") < output.index("Stopping rig 1")
    assert "held by" not in output
    runs("2")
    assert guest.read("/etc/rig/wiring.toml") == moved.strip()
    assert guest.run("ls /var/tmp | grep sprocket-deploy || true") == ""


@pytest.mark.parametrize(
    ("wiring", "cause"),
    [
        (WIRING.replace('"lab", line = 6', '"hat", line = 6'), "no GPIO chip is labelled 'hat'"),
        (WIRING.replace("format = 1", 'format = 1\nboard = "raspberry-pi-5"'), "the file is for a Raspberry Pi 5"),
    ],
    ids=["chip", "board"],
)
def test_a_wiring_that_the_board_refuses_stops_nothing(deploy, build, runs, wiring, cause):
    pid = runs("2")
    status, output = result(deploy(*build("3", wiring)))
    assert (status, cause in output, output.splitlines()[-1]) == (78, True, "The board runs rig 2.")
    assert runs("2") == pid


def test_a_version_that_crashes_is_shown_and_the_old_one_put_back_with_its_state(guest, deploy, crasher, runs):
    before = guest.run("cat /etc/rig/wiring.toml; md5sum /usr/bin/rig /var/lib/private/rig/tally.json")
    status, output = result(deploy(*crasher))
    assert (status, "a planted fault" in output, output.splitlines()[-1]) == (1, True, "The board runs rig 2.")
    runs("2")
    assert guest.run("cat /etc/rig/wiring.toml; md5sum /usr/bin/rig /var/lib/private/rig/tally.json") == before
    assert guest.read("/var/lib/sprocket-deploy/rig/failed-state/tally.json") == "spoilt"


def test_a_connection_that_is_cut_during_the_copy_changes_nothing(guest, deploy, crasher, cable, runs):
    pid = runs("2")
    cable.mend(for_bytes=1_000_000)
    status, output = result(deploy(*crasher))
    assert (status, "nothing there has changed" in output) == (1, True)
    assert runs("2") == pid
    until(lambda: "sprocket-deploy" not in guest.run("ls /var/tmp"), "the part of the package to be removed")


def test_the_board_goes_back_by_itself_when_the_connection_stays_cut(guest, deploy, crasher, cable, runs):
    process = deploy(*crasher)
    read_until(process, "Stopping rig 2")
    cable.cut()
    status, output = result(process)
    assert (status, "ssh pi@board sudo cat /var/lib/sprocket-deploy/rig/log" in output) == (1, True)
    until(lambda: guest.read("/var/lib/sprocket-deploy/rig/log").endswith("The board runs rig 2."), "the way back")
    runs("2")


def test_a_deploy_is_followed_to_its_end_when_the_connection_comes_back(deploy, build, cable, runs):
    process = deploy(*build("4"))
    read_until(process, "Stopping rig 2")
    cable.cut()
    read_until(process, "The connection is lost")
    cable.mend()
    status, output = result(process)
    assert (status, output.splitlines()[-1]) == (0, "The board runs rig 4.")
    runs("4")


def test_a_wiring_that_was_edited_on_the_board_is_never_lost_in_silence(guest, deploy, build, runs):
    guest.run("sed -i 's/line = 6/line = 12/' /etc/rig/wiring.toml")
    status, output = result(deploy(*build("5")))
    assert (status, "Keeping /etc/rig/wiring.toml" in output) == (0, True)
    changed = WIRING.replace("line = 6", "line = 13")
    status, output = result(deploy(*build("6", changed)))
    assert (status, "--edited-wiring" in output) == (78, True)
    assert "line = 12" in guest.read("/etc/rig/wiring.toml")
    assert result(deploy(*build("6", changed), "--edited-wiring", "replace"))[0] == 0
    assert "line = 13" in guest.read("/etc/rig/wiring.toml")
    runs("6")


def test_a_host_name_stays_text(guest, deploy, crasher, runs, tmp_path):
    """A recent ssh refuses such a name, and an older one takes it to the guest. Neither side may run any of it."""
    marker = tmp_path.name
    status, output = result(deploy(*crasher, host=f"pi@board'; touch /tmp/{marker}; \"$(touch /tmp/{marker})"))
    assert status == 1
    assert "invalid characters" in output or output.endswith("The board runs rig 6.\n")
    assert (
        subprocess.run(["test", "-e", f"/tmp/{marker}"]).returncode == guest.attempt(f"test -e /tmp/{marker}")[0] == 1
    )
    runs("6")
