"""`sprocket monitor`, and headless Chromium to look at it with."""

import os
import subprocess

import pytest
from helpers import until
from selenium import webdriver
from selenium.webdriver.chrome.service import Service


@pytest.fixture
def monitor(binaries):
    """Starts a monitor, and returns the address that it prints."""
    started = []

    def monitor(subject):
        started.append(subprocess.Popen([binaries / "sprocket", "monitor", subject], stdout=subprocess.PIPE, text=True))
        return started[-1].stdout.readline().split()[1]

    yield monitor
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def simulated(binaries):
    started = []

    def simulated(app, *flags):
        started.append(subprocess.Popen([binaries / app, "--simulate", *flags], stdout=subprocess.DEVNULL))
        # The socket is there a moment before the app listens on it.
        status = [binaries / "sprocket", "status", app]
        until(lambda: subprocess.run(status, capture_output=True).returncode == 0, "the app to start")
        return started[-1]

    yield simulated
    for process in started:
        process.kill()
        process.wait()


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, address):
        self.driver.get(address)
        until(lambda: self.text("#events [aria-selected=true]"), "the page to load")

    def text(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((found) => found.innerText).join('\\n')"
        return " ".join(self.driver.execute_script(script, selector).split())

    def wait_for(self, selector, text):
        until(lambda: text in self.text(selector), f"{text!r} in {selector}")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def keys(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def fill(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def download(self, button, name):
        self.find(button).click()
        until((self.downloads / name).exists, f"{name} to download")
        return self.downloads / name

    def pick(self, name):
        """Plots a number, or stops."""
        self.wait_for("#fields", name.rpartition(": ")[2])
        self.find(f'[aria-label="Plot {name}"]').click()

    def runs(self, canvas, colour, rows):
        """The first and last column of each stretch of a canvas that has a colour, however faint, within some rows."""
        script = """
            const [selector, colour, [top, bottom]] = arguments, canvas = document.querySelector(selector);
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
            copy.drawImage(canvas, 0, 0);
            const { data } = copy.getImageData(0, top, canvas.width, bottom - top);
            const columns = Array(canvas.width).fill(" ");
            for (let at = 0; at < data.length; at += 4) {
              const isAlike = colour.every((part, index) => Math.abs(data[at + index] - part) < 6);
              if (isAlike) columns[(at / 4) % canvas.width] = "#";
            }
            // The grid and the cursor each hide a column.
            const runs = [...columns.join("").matchAll(/#(?: ?#)*/g)];
            return runs.map((run) => [run.index, run.index + run[0].length - 1]);
        """
        return self.driver.execute_script(script, canvas, list(bytes.fromhex(colour)), rows)


@pytest.fixture
def page(tmp_path):
    options = webdriver.ChromeOptions()
    # Its sandbox cannot start as root. It is kept from every address but the monitor's.
    flags = ["headless=new", "window-size=1440,900", "disable-gpu", "no-proxy-server", "disable-background-networking"]
    flags += ["host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] + ["no-sandbox"] * (os.geteuid() == 0)
    for flag in flags:
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path / "downloads")})
    driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    yield Page(driver, tmp_path / "downloads")
    faults = [entry for entry in driver.get_log("browser") if entry["source"] != "network"]
    driver.quit()
    assert faults == []
