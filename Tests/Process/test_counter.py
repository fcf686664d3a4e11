"""`counter` on a real tty."""

import os
import random
import select
import signal
import time

import pytest


def counts(first, last):
    return b"".join(b"count %d\n" % number for number in range(first, last + 1))


def count_up(peer, first, last, chunk=65536):
    expected = counts(first, last)
    assert peer.exchange(b"inc\n" * (last - first + 1), lambda got: len(got) >= len(expected), chunk) == expected


def test_200000_pipelined_lines_are_answered_in_order(start, pty):
    start("counter")
    count_up(pty.peer, 1, 200_000)


def test_a_peer_that_stops_reading_holds_up_the_input_and_then_gets_every_reply_slowly(start, pty):
    app = start("counter")
    rest = memoryview(b"inc\n" * 200_000)
    # Write without reading until the app has stopped taking input.
    while select.select([], [pty.peer.descriptor], [], 0.5)[1]:
        rest = rest[os.write(pty.peer.descriptor, rest[:4096]) :]
        assert rest, "the app took everything although nobody read its replies"
    assert_does_not_wake(app, seconds=0.5)
    expected = counts(1, 200_000)
    assert pty.peer.exchange(rest, lambda got: len(got) >= len(expected), chunk=13) == expected


def test_huge_lines_and_arbitrary_bytes_get_one_error_each_in_flat_memory(start, pty, allocations):
    app = start("counter", environment=allocations.environment)
    noise = random.Random(1)

    def one_round():
        for junk in [b"x" * 1_000_000, bytes(range(256)), noise.randbytes(3000), noise.randbytes(1_000_000)]:
            pty.peer.send(junk.replace(b"\n", b"") + b"\nget\n")
            assert [pty.peer.line(), pty.peer.line()] == ["error", "count 0"]

    # Enough rounds to have used every buffer of the pool.
    for _ in range(12):
        one_round()
    # Not the resident size: that rises whenever the ring first reaches a page, which depends on where the ring lies.
    warm = allocations.in_all(), app.field("VmData")
    for _ in range(20):
        one_round()
    assert (allocations.in_all(), app.field("VmData")) == warm


def test_nothing_is_allocated_from_port_to_reducer_to_port(start, pty, allocations):
    start("counter", environment=allocations.environment)

    def other_commands():
        lines = ["blink 1", "nonsense", "dec", "inc", "x" * 5000, "blink 2"]
        assert [pty.peer.ask(line).split()[0] for line in lines] == ["ok", "error", "count", "count", "error", "ok"]

    count_up(pty.peer, 1, 100)
    other_commands()
    warm = allocations.in_all()
    assert warm > 100, "the counter is not counting"
    count_up(pty.peer, 101, 100_100)
    for _ in range(1000):
        other_commands()
    assert allocations.in_all() == warm


def assert_does_not_wake(app, seconds):
    before = app.wakes()
    time.sleep(seconds)
    assert app.wakes() == before


def test_idle_the_process_does_not_wake(start, pty):
    app = start("counter")
    assert [pty.peer.ask(line) for line in ["blink 500", "inc", "blink 0"]] == ["ok", "count 1", "ok"]
    # Longer than the five seconds after which an idle Dispatch worker would wake to exit.
    assert_does_not_wake(app, seconds=6)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_stop_signal_is_a_clean_stop_even_during_a_flood(start, pty, stop):
    app = start("counter")
    pty.peer.send(b"inc\n" * 20_000)
    app.process.send_signal(stop)
    assert app.wait() == 0
