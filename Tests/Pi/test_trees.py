"""The board descriptions, judged by the device trees that come with Linux."""

import subprocess

import pytest
import tomllib
from guest import output_of
from helpers import ROOT

# Linux 6.12 has no tree for the Pi 500 and the Compute Module 5, nor the Pi 5's header; Debian builds none for Jetsons.
TREES = {
    "raspberry-pi-3a-plus": "broadcom/bcm2837-rpi-3-a-plus",
    "raspberry-pi-3b": "broadcom/bcm2837-rpi-3-b",
    "raspberry-pi-3b-plus": "broadcom/bcm2837-rpi-3-b-plus",
    "raspberry-pi-zero-2-w": "broadcom/bcm2837-rpi-zero-2-w",
    "raspberry-pi-4b": "broadcom/bcm2711-rpi-4-b",
    "raspberry-pi-400": "broadcom/bcm2711-rpi-400",
    "raspberry-pi-cm4": "broadcom/bcm2711-rpi-cm4-io",
    "orange-pi-5": "rockchip/rk3588s-orangepi-5",
    "orange-pi-zero-3": "allwinner/sun50i-h618-orangepi-zero3",
    "radxa-rock-5b": "rockchip/rk3588-rock-5b",
}


def described(name, key):
    description = tomllib.loads((ROOT / f"boards/{name}.toml").read_text())
    return description.get(key) or described(description["include"], key)


@pytest.mark.parametrize("name", TREES)
def test_a_board_and_its_uarts_have_the_names_that_linux_gives_them(name):
    tree = f"{output_of('scripts/lab/pi-system.sh')}/trees/{TREES[name]}.dtb"

    def get(node, key):
        return subprocess.check_output(["fdtget", tree, node, key], text=True).split()

    assert get("/", "compatible")[0] in described(name, "compatible")
    for uart, table in described(name, "uarts").items():
        if name.startswith("raspberry"):
            node = get("/__symbols__", uart)[0]
        elif name == "orange-pi-zero-3":
            # This tree has neither labels nor aliases, but lists its UARTs in order.
            nodes = subprocess.check_output(["fdtget", "-l", tree, "/soc"], text=True).split()
            node = [node for node in nodes if node.startswith("serial@")][int(uart[4:])]
        else:
            node = get("/aliases", uart.replace("uart", "serial"))[0]
        assert node.split("/")[-1] == table["controller"]
