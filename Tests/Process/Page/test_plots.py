"""The monitor's plots, and how it shows a large frame and binary traffic."""

import json
import math
import subprocess

import pytest
from helpers import until
from selenium.webdriver import Keys

DAY = 86400
PLOT, RED, GREY, OUTPUT = "5eead4", "ff7b72", "8b9bad", "63dd8c"
MARKUP = '<img src=x onerror=document.title=1>"&#, ]</span>'


class Recording:
    """Writes format 1 as docs/recording-format.md has it, with times in seconds."""

    def __init__(self, path, frame, outputs=(), ports=()):
        self.path, self.file, self.number = path, path.open("w"), 0
        names = {"app": "plant", "swiftType": "plant.Plant", "inputs": [], "outputs": outputs, "ports": ports}
        self.line("header", 0, format=1, isSimulated=True, unixMilliseconds=0, settings={}, **names)
        self.snapshot(0, frame, dict.fromkeys(outputs, False))

    def line(self, kind, time, **keys):
        self.file.write(json.dumps({"type": kind, "t": int(time * 10**9), **keys}, separators=(",", ":")) + "\n")

    def snapshot(self, time, frame, pins):
        self.line("snapshot", time, n=self.number, frame=frame, pins=pins)

    def event(self, time, *changes, event="tick"):
        self.number += 1
        self.line("event", time, n=self.number, occurred=int(time * 10**9), wire="w", event=event, changes=changes)

    def end(self, time):
        self.line("end", time, status=0)
        self.file.close()
        return self.path


@pytest.fixture
def week(tmp_path):
    """A reading each second. Day 1 has a spike of one second, day 2 a gap, day 4 NaN and day 5 no reading."""
    recording = Recording(tmp_path / "week.jsonl", {"air": {"celsius": 20}}, outputs=["fan"])
    for time in range(1, 7 * DAY):
        celsius = 95 if time == 1.5 * DAY else round(20 + 5 * math.sin(2 * math.pi * time / DAY), 4)
        if 2 * DAY < time < 2.5 * DAY or 5 * DAY < time < 5.5 * DAY:
            continue
        if time == 2.5 * DAY:
            recording.line("gap", time, missedEvents=DAY // 2)
        elif time == 5 * DAY:
            recording.event(time, [["air"]])
        elif time == 5.5 * DAY:
            recording.event(time, [["air"], {"celsius": celsius}])
        else:
            celsius = "nan" if 4 * DAY <= time < 4.25 * DAY else celsius
            recording.event(time, [["air", "celsius"], celsius])
        if time == 1.5 * DAY:
            recording.line("pin", time, pin="fan", on=True)
        if time % 600 == 0 and time != 5 * DAY:
            recording.snapshot(time, {"air": {"celsius": celsius}}, {"fan": time >= 1.5 * DAY})
    yield recording.end(7 * DAY)
    recording.path.unlink()


def test_a_week_with_a_spike_a_gap_and_nan(monitor, page, week):
    page.open(monitor(week))
    page.find("#fields .pick").click()
    page.wait_for("#note", "stopped with status 0")
    page.wait_for("#readout", "7.03 d in view")
    page.wait_for(".curve", "95 15")
    day = page.find("#axis").size["width"] / (7 * 1.005)

    def days(colour, rows):
        return [column / day for run in page.runs(".plot canvas", colour, rows) for column in run]

    def near(*wanted):
        return pytest.approx(wanted, abs=2.5 / day)

    until(lambda: days(PLOT, (0, 60)) == near(0, 2, 2.5, 4, 4.25, 5, 5.5, 7), "the whole curve")
    assert days(PLOT, (0, 30)) == near(1.5, 1.5)
    assert days(GREY, (0, 30)) == near(2, 2.5)
    assert days(RED, (0, 30)) == near(4, 4.25)
    assert days(GREY, (62, 64)) == near(2, 2.5, 5, 5.5)
    # The spike and the edge that came with it are in one column.
    assert page.runs(".plot canvas", PLOT, (0, 30))[0][0] == page.runs(".output canvas", OUTPUT, (4, 5))[0][0]

    page.keys("/", f"#{int(1.5 * DAY)}", Keys.ENTER, Keys.ESCAPE)
    page.wait_for(".plot .value", "95")
    page.keys(*"+" * 16)
    page.wait_for("#readout", "9.27 s in view")
    ((first, last),) = page.runs(".plot canvas", PLOT, (0, 30))
    assert last - first == pytest.approx(page.find("#axis").size["width"] / 9.27, abs=2)


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        ([1, -2.5, 7], "7 -2.5"),
        (["0.25s", "90s"], "90 0.25"),
        ([False, True], "1 0"),
        ([3], "3 3"),
        ([1.7e308, -1.7e308], "1.7e+308 -1.7e+308"),
        ([1000000.25, "inf", "-inf", "words", 1000000.5], "1000000.5 1000000.25"),
    ],
)
def test_whatever_has_a_height(monitor, page, tmp_path, values, scale):
    recording = Recording(tmp_path / "run.jsonl", {"zones": [{}, {"value": values[0]}]})
    for time, value in enumerate(values):
        recording.event(time, [["zones", 1, "value"], value])
    page.open(monitor(recording.end(9)))
    page.pick("zones[1].value")
    until(lambda: page.text(".curve") == scale, "the scale")
    assert page.runs(".plot canvas", PLOT, (0, 64))[-1][1] > 1000


def test_a_name_with_markup_stays_text_and_outlasts_a_reload(monitor, page, tmp_path):
    recording = Recording(tmp_path / "run.jsonl", {MARKUP: 1, "other": 5}, outputs=[MARKUP], ports=[MARKUP])
    recording.event(1, [[MARKUP], 2])
    page.open(monitor(recording.end(2)))
    page.find("#fields .pick").click()
    page.wait_for(".curve", "2 1")
    page.driver.refresh()
    page.wait_for(".curve", "2 1")
    assert page.text(".plot .name") == MARKUP.replace('"', '\\"')
    assert page.text(".output .name") == MARKUP
    assert page.driver.execute_script("return [document.images.length, document.scripts.length]") == [0, 1]
    assert page.driver.title == "plant · Sprocket monitor"
    page.find(".plot .remove").click()
    until(lambda: page.find("#fields .pick").get_attribute("aria-pressed") == "false", "the plot to go")
    assert page.text(".plot") == ""


def test_sixty_values_keep_their_words_whole_and_can_be_filtered(monitor, page, tmp_path):
    zone = {"soilMoisturePercentage": 41.5, "isValveOpen": False, "wateringSchedule": {"longestDuration": "600s"}}
    recording = Recording(tmp_path / "run.jsonl", {"irrigationZones": [zone] * 20})
    page.open(monitor(recording.end(1)))
    page.wait_for("#fields", "irrigationZones[19].wateringSchedule.longestDuration")
    words, broken, hidden = page.driver.execute_script("""
        const names = [...document.querySelectorAll("#fields .name")], range = new Range();
        const words = names.flatMap((name) => [...name.childNodes]).filter((node) => node instanceof Text);
        const broken = words.filter((word) => (range.selectNode(word), range.getClientRects().length > 1));
        const cut = names.filter((name) => name.scrollWidth > name.clientWidth);
        return [words.map((word) => word.data), broken.length, cut];
    """)
    assert words[:3] == ["irrigationZones", "[0].", "soilMoisturePercentage"]
    assert (broken, hidden) == (0, [])

    for index in range(13):
        page.pick(f"irrigationZones[{index}].isValveOpen")
    page.wait_for("#message", "there is room for 12 plots")
    page.fill("#filter", "[7].SOIL")
    assert page.text("#fields") == "irrigationZones[7].soilMoisturePercentage 41.5"


def test_a_running_app_is_plotted_as_it_goes(simulated, monitor, page):
    simulated("counter")
    page.open(monitor("counter"))
    page.pick("count")
    page.fill("#feed-text", "inc\n")
    page.wait_for(".curve", "1 0")
    page.fill("#feed-text", "inc\n")
    page.wait_for(".curve", "2 0")
    page.wait_for(".plot .value", "2")


def test_modbus_is_shown_in_hexadecimal(binaries, monitor, page, tmp_path):
    (tmp_path / "script").write_text("3s end\n")
    record = [binaries / "pump", "--simulate", "--script", "script", "--record", "run.jsonl"]
    subprocess.run(record, cwd=tmp_path, check=True, capture_output=True)
    page.open(monitor(tmp_path / "run.jsonl"))
    page.wait_for("#note", "stopped with status 0")
    page.keys(Keys.END)
    page.wait_for("#traffic", "meter ◂ 01 03 00 00 00 01 84 0A")
    page.find("#form").send_keys(Keys.DOWN)
    page.wait_for("#traffic", r"meter ◂ \x01\x03\x00\x00\x00\x01\x84\n")


def test_text_stays_text_beside_binary(monitor, page, tmp_path):
    recording = Recording(tmp_path / "run.jsonl", {"unit": "°C", "reply": "\x01\x04\x01V"}, ports=["bus", "gps"])
    fix = "$GNRMC,083559.00,A,4717.11437,N,00833.91522,E,0.004,77.52,091202,,,A*57\r\n"
    lines = [("bus", "\x01\x04\x01"), ("bus", "V"), ("gps", fix), ("gps", "\xb5b\x05\x01"), ("gps", "KÃ¼che\n")]
    for port, text in lines:
        recording.line("port", 0, port=port, received=text)
    recording.event(1, event={"bus": {"received": "\x01\x04\x01V"}})
    page.open(monitor(recording.end(2)))
    page.wait_for("#traffic", "gps")
    assert page.text("#traffic .text") == rf"01 04 01 56 {fix[:-2]}\r\n B5 62 05 01 Küche\n"
    assert page.text("#fields") == 'unit "°C" reply <01 04 01 56>'
    page.wait_for("#events", "bus.received <01 04 01 56>")


def test_controls_and_a_world_are_plotted_from_the_start_with_their_units(binaries, monitor, page, tmp_path):
    (tmp_path / "script").write_text("5min end\n")
    record = [binaries / "cooler", "--simulate", "--script", "script", "--record", "run.jsonl"]
    subprocess.run(record, cwd=tmp_path, check=True, capture_output=True)
    page.open(monitor(tmp_path / "run.jsonl"))
    page.wait_for("#note", "stopped with status 0")
    page.wait_for(".plot .label", "temperature × unknown control set-point × 20 °C control celsius × 20.0 world")
    until(lambda: "reading" not in page.text("#plots") and page.text(".plot:nth-child(3) .high"), "the curves")
    # The sensor reads the world, so the two curves peak alike.
    sensed, true = (float(page.text(f".plot:nth-child({lane}) .high")) for lane in (1, 3))
    assert sensed == pytest.approx(true, abs=0.15)
    assert true > 22

    for name in ["controls: temperature", "controls: set-point", "world: celsius"]:
        page.pick(name)
    page.driver.refresh()
    page.wait_for("#fields", "set-point")
    assert page.text(".plot") == ""


def test_a_running_app_shows_its_controls_and_its_world(binaries, simulated, monitor, page):
    simulated("cooler")
    page.open(monitor("cooler"))
    page.wait_for(".plot:nth-child(1) .value", "°C")
    first = page.text(".plot:nth-child(3) .high")
    until(lambda: page.text(".plot:nth-child(3) .high") not in ["", first], "the world to warm")
    subprocess.run([binaries / "sprocket", "set", "cooler", "set-point", "25"], check=True, capture_output=True)
    page.wait_for(".plot:nth-child(2) .curve", "25 20")
    page.keys("/", '"setPoint":25', Keys.ENTER)
    page.wait_for("tr.changed", "set-point 20 °C25 °C")


def test_an_event_with_parts_and_a_list_that_fills(monitor, page, tmp_path):
    recording = Recording(tmp_path / "run.jsonl", {"alarms": []})
    recording.event(1, [["alarms", 0], "high"], event={"float": {"isOn": True, "cause": {"name": "edge"}}})
    page.open(monitor(recording.end(2)))
    page.wait_for("#events", "float(isOn: true, cause: edge)")
    page.keys(Keys.RIGHT)
    until(lambda: page.text("#fields") == 'alarms[0] nil"high"', "the alarm alone")
