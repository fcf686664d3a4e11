"""Modbus polling beside libmodbus and pymodbus. It is over TCP, since on a line the baud rate would set the pace."""

import socket
from collections.abc import Callable
from functools import partial

from helpers import PATIENCE, ROOT, until
from rig import BASELINES, TOOLS, App, Process, Rig, run
from times import Timing, one_processor, take_turns

SUM_OF_THE_REGISTERS = sum(range(1, 101))


def accept(listener: socket.socket) -> socket.socket:
    listener.settimeout(PATIENCE)
    connection = listener.accept()[0]
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def answer(connection: socket.socket, count: int) -> list[float]:
    return [int(run(TOOLS / "server", count, connection.fileno(), descriptors=[connection.fileno()])) / count]


def check_total(poller: Process, connection: socket.socket, total: int) -> None:
    if isinstance(poller, App):
        until(lambda: poller.status()["frame"]["total"] == total, "the app to add up every register")
    else:
        connection.close()
        poller.wait_for(f"total {total}\n")


def polls(turns: int = 10, count: int = 1000) -> dict[str, Timing]:
    """For each read of 100 registers."""
    python = run(ROOT / "scripts/pymodbus").strip()
    with Rig() as rig, one_processor():
        listener = rig.enter_context(socket.create_server(("127.0.0.1", 0)))
        port = str(listener.getsockname()[1])
        board = f'format = 1\n[ports.bus]\ntcp = "127.0.0.1:{port}"\n[app]\nunits = 1\n'
        starts: dict[str, Callable[[], Process]] = {
            "libmodbus": partial(rig.start_baseline, TOOLS / "poller", port),
            "pymodbus": partial(rig.start_baseline, python, BASELINES / "poller.py", port),
            "Sprocket": partial(rig.start, rig.service("ModbusRig", board)),
            "no recorder": partial(rig.start, rig.service("ModbusRig", board, records=False)),
        }
        rivals = {name: (start(), rig.enter_context(accept(listener))) for name, start in starts.items()}
        turn_of = {name: (poller, partial(answer, connection, count)) for name, (poller, connection) in rivals.items()}
        timings = take_turns(turn_of, turns, count)
        for poller, connection in rivals.values():
            check_total(poller, connection, (turns + 1) * count * SUM_OF_THE_REGISTERS)
        return timings
