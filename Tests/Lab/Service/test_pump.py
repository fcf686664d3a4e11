"""`pump` as a packaged service, through what a year in a cellar would bring."""

import json

from adapter import Adapter
from bench import Chip
from helpers import PATIENCE, until
from meter import Meter
from service import Service

LOW, HIGH, A, B = range(4)


def assert_never_both(chip):
    levels = {A: 0, B: 0}
    for write in chip.writes(A, B):
        levels[write.line] = write.level
        assert sum(levels.values()) <= 1, write


def test_through_unplugs_corrupt_replies_a_sigkill_and_a_reboot(guest):
    pump = Service(guest, "pump")

    def wait_for_status(text):
        until(lambda: text in pump.show("StatusText"), f"{text!r} in the status")

    def wait_for_a_turn_each():
        starts = [chip.levels(line).count(1) for line in (A, B)]
        until(lambda: all(chip.levels(line).count(1) > starts[line - A] for line in (A, B)), "each pump to start")

    def run_seconds():
        frame = json.loads(guest.run("sprocket status pump --json"))["frame"]
        return sum(float(time.removesuffix("s")) for time in frame["totals"]["runTimes"])

    chip, adapter = Chip(guest, "lab"), Adapter(guest, "METER", 1)
    chip.drive(LOW, True)
    pump.install()
    wait_for_status("the flow meter does not answer")
    wait_for_a_turn_each()

    with Meter(adapter, [77]) as meter:
        for _ in range(2):
            adapter.plug()
            wait_for_status("77 l/min")
            adapter.unplug()
            wait_for_status("does not answer")
        adapter.plug()
        wait_for_status("77 l/min")
        meter.corrupts = True
        wait_for_status("does not answer")
        wait_for_a_turn_each()
        meter.corrupts = False
        wait_for_status("77 l/min")

        chip.drive(HIGH, True)
        until(lambda: "the water is high" in guest.run("journalctl -q -p alert -o cat"), "the alarm")

        pid = pump.show("MainPID")
        guest.run(f"kill -KILL {pid}")
        pump.wait_until_running(other_than=pid)
        wait_for_status("77 l/min")
        wait_for_a_turn_each()

    for line in (LOW, HIGH):
        chip.drive(line, False)
    wait_for_status("idle")
    assert [chip.levels(line)[-1] for line in (A, B)] == [0, 0]
    assert_never_both(chip)
    before = run_seconds()
    assert before > 3

    guest.run("(sleep 1; systemctl reboot) >/dev/null 2>&1 &")
    guest.process.wait(2 * PATIENCE)
    guest.cut_power()
    guest.boot()
    chip = Chip(guest, "lab")
    pump.wait_until_running()
    wait_for_status("idle")
    assert run_seconds() == before
    chip.drive(LOW, True)
    wait_for_a_turn_each()
    assert_never_both(chip)
