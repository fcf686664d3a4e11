"""`gps` on a pty, printing to a real standard output."""

import json
import os
import random
import signal
import subprocess
from functools import reduce

from helpers import PATIENCE, until


def sentence(second):
    body = f"GPRMC,12{second // 60 % 60:02}{second % 60:02}.00,A,5130.0000,N,00007.5000,W,0.0,0.0,251226,,,A".encode()
    return b"$%s*%02X\r\n" % (body, reduce(lambda sum, byte: sum ^ byte, body))


def test_fixes_come_out_whole_and_a_stalled_reader_costs_lines_but_never_the_loop(binaries, pty, tmp_path):
    wiring, log = tmp_path / "gps.toml", tmp_path / "log"
    wiring.write_text(f'format = 1\npins.fix.pin = "virtual"\nports.gps.device = "{pty.link}"\n')
    with log.open("w") as errors:
        app = subprocess.Popen([binaries / "gps", "--board", wiring], stdout=subprocess.PIPE, stderr=errors)
    try:
        until(lambda: "opened" in log.read_text(), "the port to open")
        chance, rest = random.Random(1), b"".join(map(sentence, range(60)))
        while rest:
            rest = rest[os.write(pty.peer.descriptor, rest[: chance.randint(1, 90)]) :]
        assert [json.loads(app.stdout.readline()) for _ in range(60)] == [
            {"time": f"2026-12-25T12:00:{second:02}.000Z", "lat": 51.5, "lon": -0.125} for second in range(60)
        ]
        pty.peer.send(sentence(0) * 20_000)
        until(lambda: "lines were dropped" in log.read_text(), "the loss to be told")
        app.send_signal(signal.SIGTERM)
        assert app.wait(PATIENCE) == 0
    finally:
        app.kill()
