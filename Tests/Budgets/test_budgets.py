"""The counts of docs/performance.md, as limits. Instructions are those of Swift 6.3 on x86-64."""

from statistics import mean, median

import bridge
import counts
import pytest
import sizes
from helpers import BINARIES
from soak import soak


def test_an_event():
    assert 50 < round(counts.instructions("wires").total) <= 188


@pytest.mark.parametrize("wires", [8, 64, 256])
def test_each_further_wire(wires):
    assert 5 < round(counts.instructions_for_a_quiet_wire(wires).total) <= 49


def test_a_wire_counts_the_same_among_few_and_many():
    few, many = map(counts.instructions_for_a_quiet_wire, (8, 256))
    assert few.total == pytest.approx(many.total, abs=0.6), "the count depends on how long a turn takes"


@pytest.mark.parametrize(("workload", "limit"), [("scoped", 250), ("scoped-by-case", 520), ("outputs", 500)])
def test_an_event_in_other_shapes_of_app(workload, limit):
    assert 50 < counts.instructions(workload).total <= limit


def test_a_line_as_deployed():
    assert 50 < counts.instructions_for_a_line().total <= 3000


def test_a_line_with_no_recorder():
    assert 50 < counts.instructions_for_a_line(records=False).total <= 900


def test_a_line_as_deployed_allocates_only_for_a_rare_snapshot():
    bursts = counts.allocations_for_a_line()
    assert median(bursts) == 0
    assert mean(bursts) <= 0.05


def test_lines_and_ticks_allocate_nothing_with_no_recorder():
    assert max(counts.allocations_for_a_line(records=False)) == 0


def test_memory_as_deployed_with_a_full_recording():
    assert counts.memory_of_counter() <= 20e6


def test_each_further_port():
    assert 5 < counts.instructions_for_a_quiet_port().total <= 60


def test_a_deadline_costs_little_more_among_ten_thousand():
    assert counts.instructions("deadlines", 10_000).total <= 1.3 * counts.instructions("deadlines", 10).total


def test_a_large_frame_is_not_copied():
    assert counts.instructions("large-frame", 1_000_000).total <= counts.instructions("large-frame", 1000).total + 5


@pytest.mark.parametrize(
    ("workload", "size"),
    [
        ("wires", 8),
        ("scoped", 0),
        ("scoped-by-case", 0),
        ("outputs", 0),
        ("history", 0),
        ("deadlines", 10_000),
        ("large-frame", 1_000_000),
    ],
)
def test_nothing_is_allocated(workload, size):
    assert counts.allocations(workload, size) == 0


@pytest.mark.parametrize("job", [sizes.cancelling, sizes.replaying])
def test_ten_times_the_size_is_about_ten_times_the_work(job):
    assert sizes.instructions(job, 20_000) <= 14 * sizes.instructions(job, 2000)


def test_a_reading_allocates_nothing_on_any_thread():
    assert counts.allocations_for_readings() == 0


def test_a_command_through_the_bridge_as_deployed():
    on_all_threads, on_the_loop = bridge.allocations_for_a_command()
    assert 0 < on_all_threads <= 25
    assert on_the_loop <= 7


def test_counter_links_no_part():
    def has_parts(program):
        return b"SprocketParts" in (BINARIES / program).read_bytes()

    assert has_parts("cooler")
    assert not has_parts("counter")


def test_a_round_trip_is_a_wait_a_read_and_a_write():
    assert counts.system_calls_for_a_round_trip(records=False) == pytest.approx(3, abs=0.05)


def test_the_recorder_adds_no_system_call_to_each_round_trip():
    # A thread that wakes by the clock adds a fraction, which is larger on a slower machine.
    assert 2.95 < counts.system_calls_for_a_round_trip() < 3.5


def test_a_short_soak_leaks_nothing():
    warm, end = soak(rounds=6, lines=200_000)
    assert end.changes_since(warm) == []
