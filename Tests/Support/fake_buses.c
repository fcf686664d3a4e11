// Preloaded into a process, this finds /sys and the nodes of buses under FAKE_ROOT, and plays the chips on those buses.
// A node is a plain file, to which each write that a load's chip gets is added as a line. One that says "smbus" in its
// first line speaks nothing else, and one that is deleted is an adapter that has gone. With FAKE_AIR_WARMS set, each
// temperature differs from the last. With FAKE_ADS1115 set, there is one of those too. It allocates nothing. The lab has
// the real kernel.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <linux/spi/spidev.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PCA9685 = 0x40, SHT3X = 0x44, STUCK = 0x45, ADS1115 = 0x48, HELD = 0x76 };

static int addresses[1024];

static const char *moved(const char *path, char *room) {
  if (strncmp(path, "/sys/", 5) && strncmp(path, "/dev/i2c", 8) && strncmp(path, "/dev/spidev", 11) &&
      strncmp(path, "/dev/ttyS", 9) && strncmp(path, "/dev/ttyAMA", 11))
    return path;
  snprintf(room, PATH_MAX, "%s%s", getenv("FAKE_ROOT"), path);
  return room;
}

#define MOVED(path) moved(path, (char[PATH_MAX]){0})
#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

DIR *opendir(const char *path) { return NEXT(opendir)(MOVED(path)); }
char *realpath(const char *path, char *resolved) { return NEXT(realpath)(MOVED(path), resolved); }
FILE *fopen(const char *path, const char *mode) { return NEXT(fopen)(MOVED(path), mode); }
int access(const char *path, int mode) { return (int)syscall(SYS_faccessat, AT_FDCWD, MOVED(path), mode); }

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = va_arg(rest, int);
  va_end(rest);
  return (int)syscall(SYS_openat, AT_FDCWD, MOVED(path), flags | (strncmp(path, "/dev/", 5) ? 0 : O_APPEND), mode);
}

static int fail(int code) {
  errno = code;
  return -1;
}

static int note(int node, const uint8_t *bytes, size_t count) {
  char line[80];
  size_t length = 0;
  for (size_t index = 0; index < count && index < 36; index++) length += (size_t)sprintf(line + length, "%02x", bytes[index]);
  line[length++] = '\n';
  return write(node, line, length) < 0 ? -1 : 0;
}

// From 25 °C, in 64 steps of about a twentieth of a degree, and then from 25 °C again.
static void warm_the_air(uint8_t *bytes) {
  static unsigned readings;
  unsigned word = 0x6666 + 20 * (readings++ % 64), crc = word ^ 0xFF00;
  for (int bit = 0; bit < 16; bit++) crc = crc << 1 ^ (crc & 0x8000 ? 0x3100 : 0);
  memcpy(bytes, (uint8_t[]){(uint8_t)(word >> 8), (uint8_t)word, (uint8_t)(crc >> 8)}, 3);
}

static bool is_deleted(int node) {
  struct stat status;
  return fstat(node, &status) == 0 && status.st_nlink == 0;
}

// A conversion is done at once, and is half of the range.
static int answer_ads1115(bool is_read, uint8_t *bytes, size_t count) {
  static uint8_t pointer, registers[4][2] = {{0x40, 0x00}};
  if (!is_read && count > 0) pointer = bytes[0] & 3;
  if (!is_read && count == 3) memcpy(registers[pointer], bytes + 1, 2);
  if (is_read && count == 2) memcpy(bytes, registers[pointer], 2);
  return 0;
}

static int answer(int node, int address, bool is_read, uint8_t *bytes, size_t count) {
  // The data sheet's example of a CRC, twice.
  static const uint8_t words[] = {0xBE, 0xEF, 0x92, 0xBE, 0xEF, 0x92};
  if (address == STUCK && count > 0 && !is_read) {
    note(node, bytes, count);
    while (true) pause();
  }
  if (address == ADS1115 && getenv("FAKE_ADS1115")) return answer_ads1115(is_read, bytes, count);
  if (address != SHT3X && address != PCA9685) return fail(EREMOTEIO);
  for (size_t index = 0; is_read && index < count; index++) bytes[index] = address == SHT3X ? words[index % 6] : 0x20;
  if (address == SHT3X && is_read && count == 6 && getenv("FAKE_AIR_WARMS")) warm_the_air(bytes);
  return address == PCA9685 && !is_read && count > 1 ? note(node, bytes, count) : 0;
}

static int answer_smbus(int node, struct i2c_smbus_ioctl_data *call) {
  uint8_t bytes[I2C_SMBUS_BLOCK_MAX + 1] = {call->command}, *data = call->data->block;
  size_t count = call->size == I2C_SMBUS_WORD_DATA ? 2 : 1;
  if (call->size == I2C_SMBUS_I2C_BLOCK_DATA) count = *data++;
  if (call->read_write == I2C_SMBUS_READ) return answer(node, addresses[node], true, data, count);
  if (call->size <= I2C_SMBUS_BYTE) return answer(node, addresses[node], false, bytes, call->size);
  memcpy(bytes + 1, data, count);
  return answer(node, addresses[node], false, bytes, count + 1);
}

static bool is_smbus_only(int node) {
  char word[5];
  return pread(node, word, 5, 0) == 5 && !memcmp(word, "smbus", 5);
}

// An MCP3008 with 0x2A5 on every input. Anything else that it is sent is noted.
static int answer_spi(int node, struct spi_ioc_transfer *transfer) {
  if (transfer->speed_hz != 500000) return fail(EINVAL);
  if (transfer->len != 3) return note(node, (uint8_t *)(uintptr_t)transfer->tx_buf, transfer->len);
  memcpy((void *)(uintptr_t)transfer->rx_buf, "\xFF\xFA\xA5", 3);
  return 3;
}

int ioctl(int node, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  struct i2c_rdwr_ioctl_data *list = argument;
  switch (request) {
  case I2C_FUNCS:
    *(unsigned long *)argument = I2C_FUNC_SMBUS_EMUL | (is_smbus_only(node) ? 0 : I2C_FUNC_I2C);
    return 0;
  case I2C_SLAVE:
    addresses[node] = (int)(uintptr_t)argument;
    return addresses[node] == HELD ? fail(EBUSY) : 0;
  case I2C_RDWR:
    if (is_deleted(node)) return fail(ENODEV);
    if (is_smbus_only(node)) return fail(EOPNOTSUPP);
    for (struct i2c_msg *message = list->msgs; message < list->msgs + list->nmsgs; message++)
      if (answer(node, message->addr, message->flags & I2C_M_RD, message->buf, message->len) < 0) return -1;
    return (int)list->nmsgs;
  case I2C_SMBUS:
    return answer_smbus(node, argument);
  case SPI_IOC_RD_MODE:
  case SPI_IOC_WR_MODE:
    return 0;
  case SPI_IOC_MESSAGE(1):
    return answer_spi(node, argument);
  default:
    return (int)syscall(SYS_ioctl, node, request, argument);
  }
}
