// The parts of Linux that Swift cannot reach: headers that Glibc leaves out, variadic calls, and termios2.
#ifndef SPROCKET_CLINUX_H
#define SPROCKET_CLINUX_H

#include <iconv.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <linux/serial.h>
#include <linux/spi/spidev.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/timerfd.h>
#include <sys/timex.h>

#include "CLinuxTermios.h"

// Newer kernel headers spell these with a macro that Swift does not import.
static const int SPROCKET_RS485_ENABLED = SER_RS485_ENABLED;
static const int SPROCKET_RS485_RTS_ON_SEND = SER_RS485_RTS_ON_SEND;
static const int SPROCKET_RS485_RTS_AFTER_SEND = SER_RS485_RTS_AFTER_SEND;
static const int SPROCKET_SPI_SELECT_HIGH = SPI_CS_HIGH;
static const unsigned long SPROCKET_SPI_READ_MODE = SPI_IOC_RD_MODE;
static const unsigned long SPROCKET_SPI_WRITE_MODE = SPI_IOC_WR_MODE;
static const unsigned long SPROCKET_SPI_ONE_MESSAGE = SPI_IOC_MESSAGE(1);

// Declared only under _GNU_SOURCE, which Swift's Glibc does not set.
int memfd_create(const char *name, unsigned int flags);
void *memmem(const void *haystack, size_t haystack_size, const void *needle, size_t needle_size);
int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *limit);
static const int SPROCKET_SCHED_RESET_ON_FORK = 0x40000000;

int sprocket_ioctl(int descriptor, unsigned long request, void *argument);

// Most of a ByteString's storage. It is a union because Swift takes that for one field, where an array is one for each
// element. A struct with more than six fields is copied whole, even to read one of them.
typedef union {
  unsigned char bytes[288];
} sprocket_byte_block;

#endif
