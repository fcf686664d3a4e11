"""The channel of the lab's PWM chip, as the kernel's trace shows it."""

import re
from collections import namedtuple

import pytest
from bench import TRACING
from helpers import until

Setting = namedtuple("Setting", "process time period duty is_enabled")
PERIOD = 40_000


def add_fan(guest):
    guest.run("modprobe lab-pwm; udevadm settle")
    guest.run(f"cd {TRACING}; echo 1 >options/record-tgid; echo 1 >events/pwm/pwm_apply/enable")


def settings(guest):
    """All that the fan's channel has been set to. Times are in seconds, and periods and duties in nanoseconds."""
    pattern = r"\( *([\d-]+)\) +\[\d+\] \S+ +([\d.]+): pwm_apply: .* "
    pattern += r"period=(\d+) duty_cycle=(\d+) polarity=0 enabled=(\d) err=0"
    found = re.findall(pattern, guest.read(f"{TRACING}/trace"))
    return [Setting(pid, float(time), int(period), int(duty), on == "1") for pid, time, period, duty, on in found]


def wait_for_duty(guest, share):
    expected = [(PERIOD, pytest.approx(share * PERIOD, abs=20), True)]
    until(lambda: [setting[2:] for setting in settings(guest)[-1:]] == expected, f"a duty of {share}")
