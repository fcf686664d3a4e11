// The far end of a benchmark, in C so that its own cost does not flatten the ratios. Times are in nanoseconds.
//   client trips COUNT FD       sends "inc" and waits for the reply, COUNT times, and prints each time
//   client paced COUNT FD       the same, a millisecond apart
//   client flood COUNT FD       sends COUNT lines while it reads the replies, and prints the time for all
//   client start SOCKET CMD...  prints the time until CMD tells SOCKET that it is ready, or has ended
//   client edges COUNT GAP PULL flips a gpio-sim input COUNT times, GAP apart, and prints the time for all
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

extern char **environ;
static char buffer[65536];

static void need(int is_so, const char *what) {
  if (is_so) return;
  fprintf(stderr, "client: %s failed\n", what);
  exit(1);
}

static void trips(long count, long gap, int port) {
  int64_t *times = calloc((size_t)count, sizeof *times);
  int flags = fcntl(port, F_GETFL);
  fcntl(port, F_SETFL, 0);
  for (int64_t i = 0, first = now(); i < count; i++) {
    if (gap) sleep_until(first + i * gap);
    int64_t start = now();
    need(write(port, "inc\n", 4) == 4, "a write");
    ssize_t length;
    do need((length = read(port, buffer, 64)) > 0, "a read");
    while (buffer[length - 1] != '\n');
    times[i] = now() - start;
  }
  fcntl(port, F_SETFL, flags);
  for (long i = 0; i < count; i++) printf("%ld\n", (long)times[i]);
}

static void flood(long count, int port) {
  static char lines[4096];
  for (size_t i = 0; i < sizeof lines; i += 4) memcpy(lines + i, "inc\n", 4);
  fcntl(port, F_SETFL, O_NONBLOCK);
  int64_t start = now();
  for (long sent = 0, answered = 0; answered < count;) {
    struct pollfd request = {port, (short)(POLLIN | (sent < 4 * count ? POLLOUT : 0)), 0};
    need(poll(&request, 1, 60000) == 1 && !(request.revents & POLLHUP), "waiting for a reply");
    long wanted = 4 * count - sent < 4092 ? 4 * count - sent : 4092;
    ssize_t length = request.revents & POLLOUT ? write(port, lines + sent % 4, (size_t)wanted) : 0;
    if (length > 0) sent += length;
    while ((length = read(port, buffer, sizeof buffer)) > 0)
      for (ssize_t i = 0; i < length; i++) answered += buffer[i] == '\n';
  }
  printf("%ld\n", (long)(now() - start));
}

static void start(const char *path, char **command) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  strncpy(address.sun_path, path, sizeof address.sun_path - 1);
  unlink(path);
  int listener = socket(AF_UNIX, SOCK_DGRAM, 0);
  need(bind(listener, (struct sockaddr *)&address, sizeof address) == 0, "binding");
  setenv("NOTIFY_SOCKET", path, 1);
  pid_t child;
  int64_t began = now();
  need(posix_spawn(&child, command[0], NULL, NULL, command, environ) == 0, "starting");
  struct pollfd requests[] = {{listener, POLLIN, 0}, {(int)syscall(SYS_pidfd_open, child, 0), POLLIN, 0}};
  need(poll(requests, 2, 60000) > 0, "waiting");
  printf("%ld\n", (long)(now() - began));
  int status;
  if (requests[0].revents) kill(child, SIGTERM);
  need(waitpid(child, &status, 0) == child && status == 0, "the program");
}

static void edges(long count, long gap, const char *path) {
  int pull = open(path, O_WRONLY);
  int64_t start = now();
  for (long i = 0; i < count; i++) {
    sleep_until(start + i * gap);
    need(pwrite(pull, i % 2 ? "pull-down" : "pull-up", i % 2 ? 9 : 7, 0) > 0, "an edge");
  }
  printf("%ld\n", (long)(now() - start));
}

int main(int argc, char **argv) {
  need(argc >= 4, "reading the arguments");
  if (!strcmp(argv[1], "trips")) trips(atol(argv[2]), 0, atoi(argv[3]));
  if (!strcmp(argv[1], "paced")) trips(atol(argv[2]), 1000000, atoi(argv[3]));
  if (!strcmp(argv[1], "flood")) flood(atol(argv[2]), atoi(argv[3]));
  if (!strcmp(argv[1], "start")) start(argv[2], argv + 3);
  if (!strcmp(argv[1], "edges") && argc > 4) edges(atol(argv[2]), atol(argv[3]), argv[4]);
}
