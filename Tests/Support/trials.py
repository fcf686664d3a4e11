"""Measuring a time in a process or a guest, which a busy host may pause at any moment."""


def assert_a_trial_gives(expected, trial):
    """A trial that is late, or that proves nothing, is made again. One that fails an assertion is not."""
    results = []
    while len(results) < 5 and expected not in results:
        results.append(trial())
    print("measured:", *results)
    assert expected in results
