"""The benchmarks' baselines do `counter`'s job, and `counter` needs no more system calls than they do."""

import re

import pytest
from baselines import BASELINES, BEAT, DOWN, LED, UP, running
from helpers import until


@pytest.mark.parametrize("name", [*BASELINES, "Sprocket"])
def test_each_does_the_same_job(chip, uart, name):
    with running(name, chip):
        talk = {"get": "count 0", "\ninc\r": "count 1", "what": "error", "x" * 4097: "error", "blink 20": "ok"}
        assert {line: uart.ask(line) for line in talk} == talk
        until(lambda: len(chip.levels(BEAT)) > 3, "the beat")
        assert uart.ask("blink 0") == "ok"
        for line, reply in [(UP, "count 2"), (DOWN, "count 1")]:
            chip.drive(line, True)
            assert uart.line() == reply
        assert (chip.levels(LED), chip.levels(BEAT)[-1]) == ([0, 1, 0, 1], 0)


def test_three_system_calls_from_an_edge_to_an_output(guest, chip, uart):
    with running("Sprocket", chip) as app:
        assert uart.ask("get") == "count 0"
        guest.run(f"strace -f -o /run/calls -p {app.pid} >/run/strace.log 2>&1 &")
        until(lambda: "epoll_wait" in guest.run("cat /run/calls 2>/dev/null || true"), "strace to attach")
        chip.drive(UP, True)
        assert uart.line() == "count 1"
        lines = guest.run("cat /run/calls").splitlines()
    write = next(index for index, line in enumerate(lines) if "SET_" in line and "VALUES" in line)
    own = [line for line in lines[: write + 1] if line.split()[0] == lines[write].split()[0] and "resumed" not in line]
    # A guest that could not calibrate its emulated TSC has no clock in the vDSO, so reading one is a system call.
    calls = [name for line in own if (name := re.search(r"(\w+)\(", line)[1]) != "clock_gettime"]
    assert calls == ["epoll_wait", "read", "ioctl"]
