"""A meter: pymodbus's RTU server, at the far end of an adapter's cable."""

import os
import select
import subprocess
import sys
import threading
import tty

SERVER = """
import sys
from pymodbus.datastore import ModbusSequentialDataBlock, ModbusServerContext, ModbusSlaveContext
from pymodbus.server import StartSerialServer
from pymodbus.transaction import ModbusRtuFramer

address, *values = map(int, sys.argv[3:])
meter = ModbusSlaveContext(**{sys.argv[2]: ModbusSequentialDataBlock(address, values)}, zero_mode=True)
StartSerialServer(context=ModbusServerContext({1: meter}, single=False), framer=ModbusRtuFramer, port=sys.argv[1])
"""


class Meter:
    """The bytes pass through here, so that a test can spoil the replies."""

    def __init__(self, adapter, values, table="hr", address=0):
        """The table is "hr" for holding registers, or "ir" for input registers."""
        self.adapter, self.cable = adapter, adapter.cable.fileno()
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        arguments = map(str, [os.ttyname(self.slave), table, address, *values])
        self.server = subprocess.Popen([sys.executable, "-c", SERVER, *arguments])
        self.corrupts = self.is_over = False
        self.relay = threading.Thread(target=self.carry)

    def __enter__(self):
        self.relay.start()
        return self

    def __exit__(self, *_):
        self.is_over = True
        self.relay.join()
        self.server.kill()
        self.server.wait()

    def carry(self):
        while not self.is_over:
            for source in select.select([self.cable, self.master], [], [], 0.1)[0]:
                data = bytearray(os.read(source, 256))
                if source == self.cable:
                    os.write(self.master, data)
                else:
                    data[-3] ^= 0x40 if self.corrupts else 0
                    self.adapter.send(data)
