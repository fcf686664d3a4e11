#include <microhttpd.h>

// Swift cannot call a variadic function.
static inline uint16_t sprocket_daemon_port(struct MHD_Daemon *daemon) {
  return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}
