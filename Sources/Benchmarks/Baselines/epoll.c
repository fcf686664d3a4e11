// `counter` as a hand-written epoll loop.
#include <sys/epoll.h>
#include <sys/timerfd.h>

#include "job.h"

enum { UP, DOWN, PORT, TIMER };

static int epoll, timer;

static void watch(int operation, int descriptor, uint32_t events, uint32_t source) {
  epoll_ctl(epoll, operation, descriptor, &(struct epoll_event){events, {.u32 = source}});
}

static void set_blink(unsigned long milliseconds) {
  struct timespec period = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
  timerfd_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
}

int main(int argc, char **argv) {
  open_devices(argc, argv);
  epoll = epoll_create1(0);
  timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
  watch(EPOLL_CTL_ADD, port, EPOLLIN, PORT);
  watch(EPOLL_CTL_ADD, timer, EPOLLIN, TIMER);
  for (uint32_t i = UP; i <= DOWN && outputs; i++) watch(EPOLL_CTL_ADD, sprocket_gpio_descriptor(buttons[i]), EPOLLIN, i);

  for (bool is_blocked = false;;) {
    struct epoll_event events[4];
    uint64_t expiries;
    for (int i = epoll_wait(epoll, events, 4, -1) - 1; i >= 0; i--) {
      uint32_t source = events[i].data.u32;
      if (source <= DOWN) read_button((int)source);
      if (source == PORT && (events[i].events & ~(uint32_t)EPOLLOUT)) read_port();
      if (source == TIMER && read(timer, &expiries, sizeof expiries) > 0) set_output(BEAT, !(levels & BEAT));
    }
    if (flush() == is_blocked) continue;
    is_blocked = !is_blocked;
    watch(EPOLL_CTL_MOD, port, is_blocked ? EPOLLOUT : EPOLLIN, PORT);
  }
}
