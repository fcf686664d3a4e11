#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "CCrashGuard.h"

static atomic_int pending;
static atomic_bool is_stopping;
static int bell = -1;

static void on_signal(int number) {
  int saved = errno;
  int bit = number == SIGHUP ? SPROCKET_SIGNAL_HANG_UP : SPROCKET_SIGNAL_STOP;
  atomic_fetch_or(&pending, bit);
  // If the reducer has hung, or hangs before the stop is over, the alarm ends the process through the crash handler.
  if (bit == SPROCKET_SIGNAL_STOP && !atomic_exchange(&is_stopping, true)) alarm(SPROCKET_STOP_PATIENCE_SECONDS);
  uint64_t one = 1;
  ssize_t written = write(bell, &one, sizeof one);
  (void)written;
  errno = saved;
}

// A handler, and not a signalfd, which needs the signals blocked in every thread and so in every child process too.
void sprocket_signals_install(int eventfd) {
  bell = eventfd;
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, hang_up;
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGINT, &action, NULL);
  // Under nohup, SIGHUP stays ignored.
  sigaction(SIGHUP, NULL, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL);
}

void sprocket_signals_allow(unsigned seconds) {
  if (is_stopping) alarm(seconds + SPROCKET_STOP_PATIENCE_SECONDS);
}

int sprocket_signals_take(void) { return atomic_exchange(&pending, 0); }
