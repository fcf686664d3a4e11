// A Modbus unit made with libmodbus, whose 100 holding registers start as 1 to 100.
//   server COUNT FD   answers COUNT requests on a TCP connection, and prints the time for all, in nanoseconds
#include <modbus/modbus.h>
#include <stdio.h>
#include <stdlib.h>

#include "clock.h"

enum { REGISTERS = 100 };

int main(int argc, char **argv) {
  if (argc != 3) return 64;
  modbus_t *modbus = modbus_new_tcp("127.0.0.1", 0);
  modbus_set_socket(modbus, atoi(argv[2]));
  modbus_mapping_t *tables = modbus_mapping_new(0, 0, REGISTERS, 0);
  for (int i = 0; i < REGISTERS; i++) tables->tab_registers[i] = (uint16_t)(i + 1);
  modbus_set_indication_timeout(modbus, 60, 0);
  int64_t start = now();
  for (long count = atol(argv[1]); count > 0; count--) {
    uint8_t request[MODBUS_TCP_MAX_ADU_LENGTH];
    int length = modbus_receive(modbus, request);
    if (length > 0 && modbus_reply(modbus, request, length, tables) > 0) continue;
    perror("server");
    return 1;
  }
  printf("%ld\n", (long)(now() - start));
}
