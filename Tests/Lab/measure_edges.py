"""`make bench-lab`: edges on an emulated machine, against the C baseline. The ratios mean more than the times."""

import re
from statistics import median

from baselines import LED, UP, running
from bench import TRACING

RIVALS = ["C", "Sprocket"]


def flip(chip, count, per_second):
    """Flips `up` from a task that outranks the app, as hardware would, and returns the rate that it reached."""
    pull = f"{chip.lines}/sim_gpio{UP}/pull"
    return count * 1e9 / int(chip.guest.run(f"chrt -f 10 client edges {count} {10**9 // per_second} {pull}"))


def count_of(uart):
    uart.send(b"get\nend\n")
    return int(uart.exchange(b"", lambda received: received.endswith(b"error\n")).split()[-2])


def test_from_edge_to_output(guest, chip, uart):
    """From the kernel's reading of the input in its interrupt thread, to its write of the output."""
    delays = {name: [] for name in RIVALS}
    for name in RIVALS * 3:
        with running(name, chip):
            flip(chip, 40, 100)
            guest.run(f": >{TRACING}/trace")
            flip(chip, 400, 100)
            count_of(uart)
        for time, line, action in re.findall(r"([\d.]+): gpio_value: (\d+) (\w+)", guest.run(f"cat {TRACING}/trace")):
            if (int(line) - chip.base, action) == (UP, "get"):
                edge = float(time)
            elif (int(line) - chip.base, action) == (LED, "set"):
                delays[name].append(float(time) - edge)
    assert min(map(len, delays.values())) > 500
    print("\nedge to output, median:", {name: f"{median(found) * 1e6:.0f} µs" for name, found in delays.items()})


def test_highest_rate_without_loss(guest, chip, uart):
    guest.run(f"echo 0 >{TRACING}/tracing_on")
    best = dict.fromkeys(RIVALS, 0)
    going = set(RIVALS)
    for step in range(20):
        for name in sorted(going):
            with running(name, chip):
                flip(chip, 40, 100)
                rate = flip(chip, 2000, int(400 * 1.25**step))
                if count_of(uart) == 1020:
                    best[name] = max(best[name], round(rate))
                else:
                    going.remove(name)
    assert all(best.values())
    print("\nedges a second without loss:", best)
