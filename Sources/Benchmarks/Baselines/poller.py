"""poller.c with pymodbus's blocking client."""

import sys

from pymodbus.client import ModbusTcpClient
from pymodbus.exceptions import ModbusException


def main() -> None:
    client, total = ModbusTcpClient("127.0.0.1", port=int(sys.argv[1]), timeout=3600, retries=0), 0
    if not client.connect():
        sys.exit("cannot connect")
    print("opened", file=sys.stderr)
    try:
        while True:
            total += sum(client.read_holding_registers(0, count=100, device_id=1).registers)
    except (ModbusException, OSError):
        print("total", total, file=sys.stderr)


main()
