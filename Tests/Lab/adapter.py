"""A USB serial adapter that can be plugged into a guest."""

import threading

import serial
from helpers import Peer, until


class Adapter:
    """An emulated FTDI adapter, with pyserial at the far end of its cable."""

    def __init__(self, guest, number, socket_number):
        self.guest, self.number, self.socket_number = guest, number, socket_number
        self.name = guest.new_cable()
        self.cable = serial.Serial(guest.pty_of(self.name), timeout=60)
        self.peer = Peer(self.cable.fileno())
        self.is_plugged = False
        self.sending = threading.Lock()

    def send(self, data):
        """For a thread that talks while another may unplug."""
        with self.sending:
            self.cable.write(data)

    def is_seen(self):
        return self.guest.attempt(f"compgen -G '/sys/bus/usb/devices/*-{self.socket_number}:1.0/ttyUSB*/tty'")[0] == 0

    def plug(self):
        self.guest.plug(self.name, self.number, self.socket_number)
        self.is_plugged = True
        until(self.is_seen, "the adapter to appear")

    def unplug(self):
        # QEMU 7.2 crashes if it reads from the cable in the same pass as it removes the adapter. So what was last sent
        # gets two passes to reach the adapter, where it is still on its way to the app.
        with self.sending:
            for _ in range(2):
                self.guest.qmp("query-status")
            self.guest.unplug(self.socket_number)
        self.is_plugged = False
        until(lambda: not self.is_seen(), "the adapter to go")
