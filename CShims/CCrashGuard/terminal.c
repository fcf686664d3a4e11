#include <string.h>
#include <unistd.h>

#include "CCrashGuard.h"

#define MOST_BYTES_SHOWN 16384

void sprocket_terminal_restore(const sprocket_terminal *terminal) {
  tcsetattr(STDIN_FILENO, TCSANOW, &terminal->settings);
  if (write(STDOUT_FILENO, terminal->farewell, strlen(terminal->farewell)) < 0 || terminal->held_errors < 0) return;

  dup2(terminal->real_errors, STDERR_FILENO);
  if (lseek(terminal->held_errors, -MOST_BYTES_SHOWN, SEEK_END) < 0) lseek(terminal->held_errors, 0, SEEK_SET);
  char buffer[512];
  ssize_t count;
  while ((count = read(terminal->held_errors, buffer, sizeof buffer)) > 0)
    if (write(STDERR_FILENO, buffer, (size_t)count) < 0) return;
}
