"""A package for an arm64 board, made on this host, and its program under qemu-user."""

import os
import subprocess

from helpers import BINARIES, PATIENCE, ROOT, Peer, until


def output_of(*command):
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_an_arm64_counter_holds_its_conversation(tmp_path):
    options = ["--target", "debian13-arm64", "--board", "boards/wiring/counter.toml", "--version", "2.0"]
    output_of(BINARIES / "sprocket", "package", "counter", *options, "--output", tmp_path)
    package = tmp_path / "counter_2.0_arm64.deb"
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ["libgpiod3", "libsystemd0", "libudev1"]), depends
    assert "swift" not in depends
    output_of("dpkg-deb", "--extract", package, tmp_path / "tree")
    program = tmp_path / "tree/usr/bin/counter"
    assert program.read_bytes()[18:20] == (183).to_bytes(2, "little"), "it is no AArch64 program"

    master, slave = os.openpty()
    pins = "".join(f'[pins.{name}]\npin = "virtual"\n' for name in ["up", "down", "led", "beat"])
    (tmp_path / "wiring.toml").write_text(f'format = 1\n{pins}[ports.console]\ndevice = "{os.ttyname(slave)}"\n')
    run = f"echo $$ >{tmp_path}/pid; exec qemu-aarch64 {program} --board {tmp_path}/wiring.toml 2>{tmp_path}/log"
    (tmp_path / "log").touch()
    process = subprocess.Popen([ROOT / "scripts/debian13", "sh", "-c", run])
    try:
        until(lambda: (tmp_path / "log").read_text(), "the app to start")
        assert "opened" in (tmp_path / "log").read_text()
        peer = Peer(master)
        talk = {"get": "count 0", "inc": "count 1", "blink 5": "ok", "x" * 5000: "error", "dec\r": "count 0"}
        assert {line: peer.ask(line) for line in talk} == talk
        replies = peer.exchange(b"inc\n" * 5000, lambda received: received.count(b"\n") == 5000)
        assert replies.decode().splitlines() == [f"count {n + 1}" for n in range(5000)]
        os.kill(int((tmp_path / "pid").read_text()), 15)
        assert process.wait(PATIENCE) == 0
    finally:
        process.kill()
