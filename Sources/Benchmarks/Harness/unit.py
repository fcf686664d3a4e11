"""Stands in for systemd: it gives an app the flags, the environment and the folders that its unit asks for."""

import socket
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from helpers import Environment, Word


class Service(ExitStack):
    def __init__(self, unit: str, program: Path, board: Path) -> None:
        super().__init__()
        self.runtime = Path(self.enter_context(TemporaryDirectory(dir="/dev/shm")))
        self.state = Path(self.enter_context(TemporaryDirectory()))
        self.is_ready = False
        self.command: list[Word] = []
        self.environment: Environment = {}
        for line in unit.splitlines():
            match line.split("=", 1):
                case ["ExecStart", command]:
                    flags = command.split()[1:]
                    self.command = [program, *(board if flag.endswith("/wiring.toml") else flag for flag in flags)]
                case ["Environment", setting]:
                    name, value = setting.split("=", 1)
                    self.environment[name] = value
                case ["RuntimeDirectory", _]:
                    self.environment["RUNTIME_DIRECTORY"] = str(self.runtime)
                case ["StateDirectory", _]:
                    self.environment["STATE_DIRECTORY"] = str(self.state)
                case ["WatchdogSec", seconds]:
                    self.environment["WATCHDOG_USEC"] = str(int(seconds) * 1_000_000)
                case ["Type", "notify"]:
                    self.environment["NOTIFY_SOCKET"] = self.listen(str(board.with_name("notify")))

    def listen(self, path: str) -> str:
        listener = self.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        listener.bind(path)

        def take_messages() -> None:
            while message := listener.recv(4096):
                self.is_ready |= message == b"READY=1"

        thread = Thread(target=take_messages)
        thread.start()
        self.callback(thread.join)
        self.callback(listener.shutdown, socket.SHUT_RD)
        return path
