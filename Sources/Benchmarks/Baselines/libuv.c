// `counter` on libuv's loop.
#include <uv.h>

#include "job.h"

static uv_poll_t port_watch, button_watches[2];
static uv_timer_t timer;

static void on_port(uv_poll_t *watch, int status, int events);

static void send_replies(void) {
  static bool is_blocked;
  if (flush() == is_blocked) return;
  is_blocked = !is_blocked;
  uv_poll_start(&port_watch, is_blocked ? UV_WRITABLE : UV_READABLE, on_port);
}

static void on_port(uv_poll_t *watch __attribute__((unused)), int status, int events) {
  if (status < 0) exit(0);
  if (events & UV_READABLE) read_port();
  send_replies();
}

static void on_button(uv_poll_t *watch, int status __attribute__((unused)), int events __attribute__((unused))) {
  read_button((int)(watch - button_watches));
  send_replies();
}

static void on_tick(uv_timer_t *tick __attribute__((unused))) { set_output(BEAT, !(levels & BEAT)); }

static void set_blink(unsigned long milliseconds) {
  if (milliseconds == 0)
    uv_timer_stop(&timer);
  else
    uv_timer_start(&timer, on_tick, milliseconds, milliseconds);
}

int main(int argc, char **argv) {
  open_devices(argc, argv);
  uv_loop_t *loop = uv_default_loop();
  uv_timer_init(loop, &timer);
  uv_poll_init(loop, &port_watch, port);
  uv_poll_start(&port_watch, UV_READABLE, on_port);
  for (int i = 0; i < 2 && outputs; i++) {
    uv_poll_init(loop, &button_watches[i], sprocket_gpio_descriptor(buttons[i]));
    uv_poll_start(&button_watches[i], UV_READABLE, on_button);
  }
  return uv_run(loop, UV_RUN_DEFAULT);
}
