#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "CCrashGuard.h"

static atomic_int pending;
static int bell = -1;

static void on_signal(int number) {
  int saved = errno;
  int bit = number == SIGHUP ? SPROCKET_SIGNAL_HANG_UP : SPROCKET_SIGNAL_STOP;
  int before = atomic_fetch_or(&pending, bit);
  // If the reducer has hung, nothing will take this signal. The alarm then ends the process through the crash handler.
  if (bit == SPROCKET_SIGNAL_STOP && !(before & bit)) alarm(SPROCKET_STOP_PATIENCE_SECONDS);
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

int sprocket_signals_take(void) {
  int signals = atomic_exchange(&pending, 0);
  if (signals & SPROCKET_SIGNAL_STOP) alarm(0);
  return signals;
}
