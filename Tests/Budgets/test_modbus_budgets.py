"""What polling costs, with units that have 100 registers each and answer at once."""

import os
import select

import pytest
from allocations import Allocations
from callgrind import Callgrind, for_each
from counts import without_watchdog
from helpers import PATIENCE
from rig import Rig, wiring


def reply(request):
    is_tcp = len(request) == 12
    body = request[6:] if is_tcp else request
    assert body[1:6] == bytes([3, 0, 0, 0, 100]), "the registers were not merged"
    frame, crc = bytes([body[0], 3, 200]) + bytes(range(200)), 0xFFFF
    for byte in frame:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (crc & 1) * 0xA001
    return body[0], request[:5] + bytes([len(frame)]) + frame if is_tcp else frame + crc.to_bytes(2, "little")


def service(rig, port, units, framing, *environments, records):
    board = f'{wiring(bus=port)}[app]\nunits = {units}\nframing = "{framing}"\n'
    return without_watchdog(rig.service("ModbusRig", board, *environments, records=records))


def answer(port, count):
    """Returns the units that were asked, once the request after the last has come."""
    asked = []
    while select.select([port.master], [], [], PATIENCE)[0] and len(asked) < count:
        unit, frame = reply(os.read(port.master, 12))
        os.write(port.master, frame)
        asked.append(unit)
    assert len(asked) == count
    return asked


def allocations_for_a_reading(framing, records):
    with Rig() as rig:
        heap, port = Allocations(rig.folder), rig.port()
        rig.start(service(rig, port, 32, framing, heap.environment, records=records))
        answer(port, 96)
        warm = heap.in_all()
        assert warm > 0
        assert sorted(answer(port, 320)) == sorted([*range(1, 33)] * 10)
        return (heap.in_all() - warm) / 32_000


@pytest.mark.parametrize("framing", ["rtu", "tcp"])
def test_polling_allocates_nothing_with_no_recorder(framing):
    assert allocations_for_a_reading(framing, records=False) == 0


def test_polling_as_deployed_allocates_only_for_a_rare_snapshot():
    assert allocations_for_a_reading("rtu", records=True) <= 0.05


def instructions_for_a_unit(units):
    def measure(count):
        with Rig() as rig:
            callgrind, port = Callgrind(rig), rig.port()
            # RTU waits between requests, which under Valgrind takes a hundred times as long.
            app = rig.start(callgrind.watching(service(rig, port, units, "tcp", records=False)))
            answer(port, count)
            app.stop()
            return callgrind.result()

    return for_each(measure, 192).total


def test_a_unit_costs_the_same_among_one_and_thirty_two():
    one, many = map(instructions_for_a_unit, (1, 32))
    assert many <= 1.1 * one, (one, many)
