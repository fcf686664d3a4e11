// The kernel's termios2, whose header cannot share a file with libc's <termios.h>. The flags have libc's values.
#ifndef SPROCKET_CLINUX_TERMIOS_H
#define SPROCKET_CLINUX_TERMIOS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t input_flags, output_flags, control_flags, local_flags;
  uint32_t input_baud, output_baud;
  uint8_t minimum_bytes, timeout, start_byte, stop_byte;
} sprocket_termios;

int sprocket_termios_get(int descriptor, sprocket_termios *settings);
// Sets both directions to `output_baud`.
int sprocket_termios_set(int descriptor, const sprocket_termios *settings, bool after_draining);

#endif
