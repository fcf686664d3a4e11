#include <asm/termbits.h>
#include <sys/ioctl.h>

#include "CLinuxTermios.h"

// A standard rate keeps its code, which is all that stty and older programs can read.
static tcflag_t code_of(uint32_t baud) {
#define RATE(n) \
  case n:       \
    return B##n;
  switch (baud) {
    RATE(300) RATE(600) RATE(1200) RATE(2400) RATE(4800) RATE(9600) RATE(19200) RATE(38400) RATE(57600) RATE(115200)
    RATE(230400) RATE(460800) RATE(500000) RATE(921600) RATE(1000000) RATE(1500000) RATE(2000000) RATE(3000000)
    default:
      return BOTHER;
  }
}

int sprocket_termios_get(int descriptor, sprocket_termios *settings) {
  struct termios2 t;
  if (ioctl(descriptor, TCGETS2, &t) < 0) return -1;
  *settings = (sprocket_termios){t.c_iflag,  t.c_oflag,    t.c_cflag,     t.c_lflag,      t.c_ispeed,
                                 t.c_ospeed, t.c_cc[VMIN], t.c_cc[VTIME], t.c_cc[VSTART], t.c_cc[VSTOP]};
  return 0;
}

int sprocket_termios_set(int descriptor, const sprocket_termios *settings, bool after_draining) {
  struct termios2 t = {
      .c_iflag = settings->input_flags,
      .c_oflag = settings->output_flags,
      // With no input-speed bits, the input follows the output.
      .c_cflag = (settings->control_flags & ~(tcflag_t)(CBAUD | CIBAUD)) | code_of(settings->output_baud),
      .c_lflag = settings->local_flags,
      .c_ispeed = settings->output_baud,
      .c_ospeed = settings->output_baud,
  };
  t.c_cc[VMIN] = settings->minimum_bytes;
  t.c_cc[VTIME] = settings->timeout;
  t.c_cc[VSTART] = settings->start_byte;
  t.c_cc[VSTOP] = settings->stop_byte;
  return ioctl(descriptor, after_draining ? TCSETSW2 : TCSETS2, &t);
}
