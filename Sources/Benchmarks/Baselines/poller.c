// Polls 100 registers with libmodbus as fast as they are answered, and adds them up, as ModbusRig does. When the
// server hangs up, it gives the sum. Usage: poller PORT
#include <modbus/modbus.h>
#include <stdio.h>
#include <stdlib.h>

enum { REGISTERS = 100 };

int main(int argc, char **argv) {
  modbus_t *modbus = argc == 2 ? modbus_new_tcp("127.0.0.1", atoi(argv[1])) : NULL;
  if (!modbus || modbus_set_slave(modbus, 1) < 0 || modbus_connect(modbus) < 0) {
    perror("cannot connect");
    return 1;
  }
  modbus_set_response_timeout(modbus, 3600, 0);
  fputs("opened\n", stderr);
  long total = 0;
  for (uint16_t values[REGISTERS]; modbus_read_registers(modbus, 0, REGISTERS, values) == REGISTERS;)
    for (int i = 0; i < REGISTERS; i++) total += values[i];
  fprintf(stderr, "total %ld\n", total);
}
