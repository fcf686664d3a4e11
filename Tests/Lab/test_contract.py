"""The hardware-contract suite, which `swift test` runs on the simulation, on this guest's libgpiod and kernel."""

import re


def test_the_contract_holds(guest):
    soname = {"bookworm": "libgpiod.so.2", "trixie": "libgpiod.so.3"}[guest.suite]
    assert all(soname in guest.run(f"ldd /opt/lab/{program}") for program in ["tests", "counter", "TestRig"])
    output = guest.run("SPROCKET_LAB=1 tests --testing-library swift-testing --no-parallel --filter ContractTests")
    assert re.search(r"Test run with [1-9]\d+ tests .*passed", output), output
    assert re.search(r"→ \.linux.* to aRemovedChipHangsUp", output), output
