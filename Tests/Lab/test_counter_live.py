"""`counter` on real GPIO lines, a real UART and timerfd."""

import statistics
from itertools import pairwise

from helpers import until

BUTTON = 'active = "low"\nbias = "pull-up"'
PINS = {"up": f'{BUTTON}\ndebounce = "10ms"', "down": BUTTON, "led": "", "beat": ""}
UP, DOWN, LED, BEAT = range(4)


def press(chip, line, times=1):
    chip.guest.run(
        f"for _ in $(seq {times}); do {chip.pull(line, False)}; sleep 0.05; {chip.pull(line, True)}; sleep 0.05; done"
    )


def test_edges_change_the_count_the_led_follows_and_replies_leave_the_uart(start, chip, uart):
    start("counter", PINS, waits_for="opened")
    assert uart.ask("get") == "count 0"
    press(chip, UP, 3)
    press(chip, DOWN)
    assert [uart.line() for _ in range(4)] == ["count 1", "count 2", "count 3", "count 2"]
    assert uart.ask("inc") == "count 3"
    assert chip.levels(LED) == [0, 1, 0, 1, 0, 1]


def test_blink_toggles_the_beat_at_its_period_and_then_the_app_sleeps(start, chip, uart):
    app = start("counter", PINS, waits_for="opened")
    assert uart.ask("blink 100") == "ok"
    until(lambda: len(chip.writes(BEAT)) > 21, "twenty beats")
    assert uart.ask("blink 0") == "ok"
    beats = chip.writes(BEAT)[1:21]
    assert [beat.level for beat in beats] == [1, 0] * 10
    assert 0.09 < statistics.median(later.time - beat.time for beat, later in pairwise(beats)) < 0.11
    assert chip.levels(BEAT)[-1] == 0
    assert app.activity(seconds=2)[0] == 0


def test_nothing_is_allocated_from_edge_to_reducer_to_line(guest, start, chip, uart):
    preload = "LD_PRELOAD=/opt/lab/count_allocations.so ALLOCATION_COUNT_FILE=/run/allocations"
    start("counter", PINS, prefix=preload, waits_for="opened")

    def allocations_after(presses):
        press(chip, UP, presses)
        press(chip, DOWN, presses)
        assert [uart.line() for _ in range(2 * presses)][-1] == "count 0"
        return int(guest.run("od -An -N8 -tu8 /run/allocations"))

    warm = allocations_after(2)
    assert warm > 100, "the counter is not counting"
    assert allocations_after(15) == warm
