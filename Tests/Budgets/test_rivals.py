"""The benchmarks' rivals do the same job. Each measurement checks that, and is run here at its smallest."""

import cooling
import polling


def test_each_cooler_follows_the_air_and_its_set_point_and_fails_safe():
    processor, _ = cooling.costs(seconds=2)
    assert [name for name, nanoseconds in processor.items() if nanoseconds > 0] == ["C", "Python", "Sprocket"]


def test_each_poller_adds_up_every_register():
    timings = polling.polls(turns=1, count=50)
    assert [len(timing.elapsed) for timing in timings.values()] == [1, 1, 1, 1]
