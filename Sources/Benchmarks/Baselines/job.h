// `counter`'s job, which the epoll and libuv baselines share. Usage: PROGRAM DEVICE [CHIP]. On the chip, lines 0 to 3 are
// up, down, led and beat. The replies to one read leave in one write.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "CGPIO.h"

enum { LINE_LIMIT = 4096, LED = 1, BEAT = 2 };

static int port;
static sprocket_gpio_request *buttons[2], *outputs;
static long count;
static uint64_t levels;
static char line[LINE_LIMIT + 1], replies[LINE_LIMIT * 16];
static size_t line_length, replies_length, replies_sent;

static void set_blink(unsigned long milliseconds);

static void set_output(uint64_t mask, bool is_on) {
  uint64_t wanted = is_on ? levels | mask : levels & ~mask;
  if (wanted != levels && outputs) sprocket_gpio_write(outputs, wanted, mask);
  levels = wanted;
}

static void reply(const char *text, size_t length) {
  if (replies_length + length > sizeof replies) return;
  memcpy(replies + replies_length, text, length);
  replies_length += length;
}

static void add(long step) {
  count += step;
  set_output(LED, count & 1);
  char text[32], *start = text + sizeof text;
  *--start = '\n';
  unsigned long rest = (unsigned long)labs(count);
  do *--start = (char)('0' + rest % 10);
  while (rest /= 10);
  if (count < 0) *--start = '-';
  start = memcpy(start - 6, "count ", 6);
  reply(start, (size_t)(text + sizeof text - start));
}

static void obey(size_t length) {
  if (length <= sizeof line && length > 0 && line[length - 1] == '\r') length--;
  if (length == 0) return;
  if (length == 3 && !memcmp(line, "inc", 3)) return add(1);
  if (length == 3 && !memcmp(line, "dec", 3)) return add(-1);
  if (length == 3 && !memcmp(line, "get", 3)) return add(0);
  if (length > LINE_LIMIT) return reply("error\n", 6);
  line[length] = 0;
  if (length <= 6 || memcmp(line, "blink ", 6) || strspn(line + 6, "0123456789") != length - 6) return reply("error\n", 6);
  unsigned long milliseconds = strtoul(line + 6, NULL, 10);
  set_blink(milliseconds);
  if (milliseconds == 0) set_output(BEAT, false);
  reply("ok\n", 3);
}

// Returns whether replies are still waiting for room.
static bool flush(void) {
  ssize_t sent = replies_length ? write(port, replies + replies_sent, replies_length - replies_sent) : 0;
  if (sent > 0) replies_sent += (size_t)sent;
  if (replies_sent == replies_length) replies_sent = replies_length = 0;
  return replies_length > 0;
}

static void read_port(void) {
  char bytes[4096];
  ssize_t length = read(port, bytes, sizeof bytes);
  if (length == 0 || (length < 0 && errno != EAGAIN)) exit(0);
  for (ssize_t i = 0; i < length; i++) {
    if (bytes[i] == '\n') {
      obey(line_length);
      line_length = 0;
    } else if (line_length++ < sizeof line) {
      line[line_length - 1] = bytes[i];
    }
  }
}

static void read_button(int button) {
  sprocket_gpio_edge edges[16];
  int length = sprocket_gpio_read_edges(buttons[button], edges, 16);
  for (int i = 0; i < length; i++)
    if (edges[i].is_rising) add(button == 0 ? 1 : -1);
}

static void open_devices(int argc, char **argv) {
  struct termios settings;
  port = argc < 2 ? -1 : open(argv[1], O_RDWR | O_NOCTTY | O_NONBLOCK);
  bool is_open = port >= 0 && tcgetattr(port, &settings) == 0;
  if (is_open) {
    cfmakeraw(&settings);
    cfsetspeed(&settings, B115200);
    is_open = tcsetattr(port, TCSANOW, &settings) == 0;
  }
  if (is_open && argc > 2) {
    for (unsigned i = 0; i < 2; i++)
      buttons[i] = sprocket_gpio_request_input(argv[2], i, "baseline", SPROCKET_BIAS_AS_IS, SPROCKET_EDGES_BOTH, 256);
    outputs = sprocket_gpio_request_outputs(argv[2], (unsigned[]){2, 3}, 2, "baseline", SPROCKET_BIAS_AS_IS,
                                            SPROCKET_DRIVE_PUSH_PULL, 0);
    is_open = buttons[0] && buttons[1] && outputs;
  }
  if (!is_open) {
    perror("cannot open the devices");
    exit(1);
  }
  fputs("opened\n", stderr);
}
