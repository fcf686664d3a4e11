// `cooler` by hand, on one thread, with libmosquitto. Usage: cooler I2C-NODE PWM-FOLDER STATE-FILE BROKER-PORT ID
#include <fcntl.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <math.h>
#include <mosquitto.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "../Harness/clock.h"

enum { SHT3X = 0x44, PERIOD = 40000, SECOND = 1000000000 };

static struct mosquitto *broker;
static const char *state_path, *id;
static int bus, duty_file;
static double celsius = NAN, set_point = 20;
static volatile sig_atomic_t is_stopping;

static const char *topic(const char *name) {
  static char text[128];
  snprintf(text, sizeof text, "sprocket/%s/%s", id, name);
  return text;
}

static void publish(const char *name, const char *text, int quality) {
  mosquitto_publish(broker, NULL, topic(name), (int)strlen(text), text, quality, true);
}

static void publish_number(const char *name, double value) {
  char text[32] = "None";
  if (!isnan(value)) snprintf(text, sizeof text, "%.2f", value);
  publish(name, text, 0);
}

static void write_number(int file, long value) {
  char text[32];
  if (pwrite(file, text, (size_t)sprintf(text, "%ld\n", value), 0) < 0) perror("cannot set the fan");
}

static void drive_fan(void) {
  static long last = -1;
  double duty = isnan(celsius) ? 1 : (celsius - set_point) / 10;
  long nanoseconds = duty < 0 ? 0 : duty > 1 ? PERIOD : (long)(duty * PERIOD + 0.5);
  if (nanoseconds != last) write_number(duty_file, last = nanoseconds);
}

static bool transfer(uint16_t flags, uint8_t *bytes, uint16_t length) {
  struct i2c_msg message = {SHT3X, flags, length, bytes};
  return ioctl(bus, I2C_RDWR, &(struct i2c_rdwr_ioctl_data){&message, 1}) == 1;
}

static bool is_sound(const uint8_t *word) {
  uint8_t crc = 0xFF;
  for (int i = 0; i < 2; i++) {
    crc ^= word[i];
    for (int bit = 0; bit < 8; bit++) crc = (uint8_t)(crc << 1 ^ (crc & 0x80 ? 0x31 : 0));
  }
  return crc == word[2];
}

static double measure(void) {
  uint8_t reply[6];
  if (!transfer(0, (uint8_t[]){0x24, 0x00}, 2)) return NAN;
  usleep(16000);
  if (!transfer(I2C_M_RD, reply, 6) || !is_sound(reply) || !is_sound(reply + 3)) return NAN;
  return -45 + 175.0 * (reply[0] << 8 | reply[1]) / 65535;
}

static void store_set_point(void) {
  char draft[4096];
  snprintf(draft, sizeof draft, "%s.new", state_path);
  int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (dprintf(file, "%g\n", set_point) < 0 || fsync(file) < 0 || rename(draft, state_path) < 0) perror("cannot store");
  close(file);
}

static void on_connect(struct mosquitto *client, void *, int) {
  mosquitto_subscribe(client, NULL, topic("set-point/set"), 1);
  publish_number("temperature", celsius);
  publish_number("set-point", set_point);
  publish("status", "online", 1);
}

static void on_message(struct mosquitto *, void *, const struct mosquitto_message *message) {
  if (message->retain || !message->payload) return;
  char *end;
  double wanted = strtod(message->payload, &end);
  if (*end || !(wanted >= 5 && wanted <= 35)) return;
  set_point = wanted;
  drive_fan();
  publish_number("set-point", set_point);
  store_set_point();
}

static void on_signal(int) { is_stopping = 1; }

static void open_devices(const char *node, const char *channel) {
  int folder = open(channel, O_DIRECTORY), period = openat(folder, "period", O_WRONLY);
  int enable = openat(folder, "enable", O_WRONLY);
  bus = open(node, O_RDWR);
  duty_file = openat(folder, "duty_cycle", O_WRONLY);
  if (bus < 0 || period < 0 || enable < 0 || duty_file < 0) {
    perror("cannot open the devices");
    exit(1);
  }
  write_number(period, PERIOD);
  drive_fan();
  write_number(enable, 1);
  transfer(0, (uint8_t[]){0x30, 0xA2}, 2);
  usleep(2000);
}

int main(int argc, char **argv) {
  if (argc != 6) return 64;
  state_path = argv[3], id = argv[5];
  FILE *stored = fopen(state_path, "r");
  if (stored && (fscanf(stored, "%lf", &set_point) != 1 || fclose(stored))) perror("cannot restore");
  open_devices(argv[1], argv[2]);
  signal(SIGTERM, on_signal);

  mosquitto_lib_init();
  broker = mosquitto_new(NULL, true, NULL);
  mosquitto_will_set(broker, topic("status"), 7, "offline", 1, true);
  mosquitto_connect_callback_set(broker, on_connect);
  mosquitto_message_callback_set(broker, on_message);
  mosquitto_connect(broker, "127.0.0.1", atoi(argv[4]), 30);
  fputs("opened\n", stderr);

  for (int64_t due = now(); !is_stopping;) {
    if (now() >= due) {
      due += SECOND;
      double last = celsius;
      celsius = measure();
      drive_fan();
      if (memcmp(&celsius, &last, sizeof last)) publish_number("temperature", celsius);
    } else if (mosquitto_loop(broker, (int)((due - now()) / 1000000) + 1, 1) != MOSQ_ERR_SUCCESS) {
      sleep_until(due);
      mosquitto_reconnect(broker);
    }
  }
  write_number(duty_file, 0);
}
