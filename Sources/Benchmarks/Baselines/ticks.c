// The `ticks` workload as an epoll loop over a periodic timerfd.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "../Harness/clock.h"

int main(void) {
  long count = atol(getenv("EVENTS"));
  int64_t *lateness = calloc((size_t)count, sizeof *lateness), start = now(), first = start + 1000000;
  int epoll = epoll_create1(0), timer = timerfd_create(CLOCK_MONOTONIC, 0);
  struct epoll_event event = {.events = EPOLLIN};
  epoll_ctl(epoll, EPOLL_CTL_ADD, timer, &event);
  timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){{0, 1000000}, as_timespec(first)}, NULL);
  for (int64_t i = 0, ticks = 0, expiries; i < count; i++) {
    if (epoll_wait(epoll, &event, 1, -1) != 1 || read(timer, &expiries, sizeof expiries) < 0) return 1;
    ticks += expiries;
    lateness[i] = now() - start - ticks * 1000000;
  }
  for (long i = 0; i < count; i++) printf("%ld\n", (long)lateness[i]);
}
