"""The monitor's page, used as a person would use it."""

import subprocess

from helpers import until
from selenium.webdriver import Keys

SELECTED = "#events [aria-selected=true]"
MARKUP = "<img src=x onerror=document.title=1><script>document.title=1</script>"


def test_a_recording_by_keyboard_alone(binaries, monitor, page, tmp_path):
    script = '1s press up\n2s press up\n3s send console "###\\"\\"\\"\\\\#(x)\\nblink 200\\n"\n4s press down\n5s end\n'
    (tmp_path / "script").write_text(script)
    record = [binaries / "counter", "--simulate", "--script", "script", "--record", "run.jsonl"]
    subprocess.run(record, cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)
    page.open(monitor(tmp_path / "run.jsonl"))
    assert not page.find("#controls").is_displayed()
    until(lambda: page.runs(".output canvas", "63dd8c", (4, 5)), "the waveforms")

    page.keys(Keys.RIGHT, Keys.RIGHT)
    page.wait_for(SELECTED, "up.pressed")
    page.wait_for("tr.changed", "count 01")
    page.wait_for("#traffic", r"count 1\n")
    page.keys("[", "/", "DOWN", Keys.ENTER)
    page.wait_for(SELECTED, "down.pressed")
    page.wait_for("tr.changed", "count 21")
    page.keys(Keys.ESCAPE, "]", "+", "+")
    page.wait_for("#readout", "1.26 s in view")
    page.keys(Keys.LEFT, Keys.HOME)
    page.wait_for("#fields", "count 0")
    page.keys("/", "#4", Keys.ENTER)
    page.wait_for(SELECTED, "4 2.000000 up")
    page.keys(Keys.ESCAPE, "/", "no such thing", Keys.ENTER)
    page.wait_for("#message", "no event has")

    assert page.download("#save", "counter.jsonl").read_bytes() == (tmp_path / "run.jsonl").read_bytes()
    test = page.download("#export", "ReplayTests.swift")
    assert "TestBench.replay(Counter(), .text(recording))" in test.read_text()
    # Swift itself takes the recording back out of the literal.
    literal = test.read_text().partition("private let")[2]
    (tmp_path / "main.swift").write_text(f"let{literal}print(recording)\n")
    subprocess.run(["swiftc", "main.swift", "-o", "print"], cwd=tmp_path, check=True)
    (tmp_path / "stretch.jsonl").write_bytes(subprocess.check_output([tmp_path / "print"]))
    report = subprocess.check_output([binaries / "counter", "--replay", tmp_path / "stretch.jsonl"], text=True)
    assert "12 events replayed, and no frame differs" in report


def test_a_million_events(monitor, page, million_events):
    page.open(monitor(million_events))
    page.keys(Keys.RIGHT, Keys.RIGHT)
    page.wait_for(SELECTED, "blink 1")
    page.wait_for("#note", "stopped with status 0")
    page.wait_for("#totals", "1,000,002 events")
    page.keys("/", "#876543", Keys.ENTER, Keys.ESCAPE, *"+" * 16)
    page.wait_for(SELECTED, "876543 876.541000")
    page.wait_for("tr.changed", "isBeatOn falsetrue")
    page.wait_for("#readout", "15.3 ms in view")
    assert page.driver.execute_script("return document.querySelectorAll('*').length") < 1000


def test_a_simulated_app_is_pressed_fed_sent_to_rewound_and_edited(simulated, monitor, page):
    app = simulated("counter")
    page.open(monitor("counter"))
    page.wait_for("#mode", "live · simulated")
    page.keys("1")
    page.wait_for("#events", "up.released")
    page.fill("#feed-text", "inc\n")
    page.wait_for("#fields", "count 12")
    page.fill("#send-text", '{"console":{"received":"inc"}}\n')
    page.wait_for("#traffic", r"count 3\n")
    page.fill("#send-text", '{"nonsense":1}\n')
    until(lambda: page.text("#message"), "a complaint")

    page.fill("#search", "pressed\n")
    page.wait_for("#fields", "count 01")
    page.find("#rewind").click()
    page.wait_for("#fields", "count 31")
    page.find("#edit").click()
    page.fill("#editor-text", '{"count": "many"}')
    page.find("#editor-apply").click()
    page.wait_for("#editor-error", 'at "count"')
    page.fill("#editor-text", '{"count": 9007199254740993, "isBeatOn": true, "console": {}}')
    page.find("#editor-apply").click()
    page.wait_for("tr.changed ins", "9007199254740993")

    app.terminate()
    page.wait_for("#note", "stopped with status 0")
    assert not page.find("#controls").is_displayed()


def test_hardware_is_read_only_and_what_a_device_sends_stays_text(start, pty, monitor, page):
    start("counter")
    page.open(monitor("counter"))
    page.wait_for("#mode", "read-only")
    assert not page.find("#controls").is_displayed()
    assert pty.peer.ask(MARKUP + "\x1b[2J") == "error"
    page.wait_for("#traffic", MARKUP + r"\x1b[2J")
    page.wait_for("#events", "<img src=x")
    assert page.driver.execute_script("return [document.images.length, document.scripts.length]") == [0, 1]
    assert page.driver.title == "counter · Sprocket monitor"
