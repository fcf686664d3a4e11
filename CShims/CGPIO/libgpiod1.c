#include <gpiod.h>

// Only the header of 1.x defines this.
#ifdef GPIOD_LINE_BULK_MAX_LINES

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "CGPIO.h"

#define QUEUE_DEPTH 16

struct sprocket_gpio_request {
  struct gpiod_chip *chip;
  struct gpiod_line_bulk lines;
  // A write always sets the whole group, so the lines outside a mask are repeated from here.
  uint64_t levels;
};

static const int bias_flags[] = {0, GPIOD_LINE_REQUEST_FLAG_BIAS_DISABLE, GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_UP,
                                 GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_DOWN};
static const int drive_flags[] = {0, GPIOD_LINE_REQUEST_FLAG_OPEN_DRAIN, GPIOD_LINE_REQUEST_FLAG_OPEN_SOURCE};
static const int edge_types[] = {GPIOD_LINE_REQUEST_EVENT_BOTH_EDGES, GPIOD_LINE_REQUEST_EVENT_RISING_EDGE,
                                 GPIOD_LINE_REQUEST_EVENT_FALLING_EDGE, GPIOD_LINE_REQUEST_DIRECTION_INPUT};

static void close_keeping_errno(struct gpiod_chip *chip) {
  int saved = errno;
  gpiod_chip_close(chip);
  errno = saved;
}

static void unpack(uint64_t levels, int values[GPIOD_LINE_BULK_MAX_LINES]) {
  for (unsigned i = 0; i < GPIOD_LINE_BULK_MAX_LINES; i++) values[i] = (levels >> i) & 1;
}

int sprocket_gpio_silent_queue_depth(void) { return QUEUE_DEPTH; }

int sprocket_gpio_chip_info(const char *path, char label[SPROCKET_GPIO_NAME_SIZE]) {
  struct gpiod_chip *chip = gpiod_chip_open(path);
  if (!chip) return -1;
  snprintf(label, SPROCKET_GPIO_NAME_SIZE, "%s", gpiod_chip_label(chip));
  int count = (int)gpiod_chip_num_lines(chip);
  gpiod_chip_close(chip);
  return count;
}

int sprocket_gpio_line_info(const char *path, unsigned offset, char consumer[SPROCKET_GPIO_NAME_SIZE]) {
  struct gpiod_chip *chip = gpiod_chip_open(path);
  if (!chip) return -1;
  struct gpiod_line *line = gpiod_chip_get_line(chip, offset);
  int result = line ? gpiod_line_is_used(line) : -1;
  if (line && gpiod_line_direction(line) == GPIOD_LINE_DIRECTION_OUTPUT) result |= SPROCKET_LINE_IS_OUTPUT;
  const char *name = line ? gpiod_line_consumer(line) : NULL;
  snprintf(consumer, SPROCKET_GPIO_NAME_SIZE, "%s", name ? name : "");
  close_keeping_errno(chip);
  return result;
}

static sprocket_gpio_request *request_lines(const char *path, const unsigned *offsets, unsigned count,
                                            struct gpiod_line_request_config config, uint64_t levels) {
  sprocket_gpio_request *request = calloc(1, sizeof *request);
  if (!request) return NULL;
  int values[GPIOD_LINE_BULK_MAX_LINES];
  unpack(levels, values);
  request->levels = levels;
  request->chip = gpiod_chip_open(path);
  if (request->chip && gpiod_chip_get_lines(request->chip, (unsigned *)offsets, count, &request->lines) == 0 &&
      gpiod_line_request_bulk(&request->lines, &config, values) == 0)
    return request;
  sprocket_gpio_release(request);
  return NULL;
}

sprocket_gpio_request *sprocket_gpio_request_input(const char *path, unsigned offset, const char *consumer,
                                                   sprocket_gpio_bias bias, sprocket_gpio_edges edges, unsigned depth) {
  (void)depth;
  struct gpiod_line_request_config config = {consumer, edge_types[edges], bias_flags[bias]};
  return request_lines(path, &offset, 1, config, 0);
}

sprocket_gpio_request *sprocket_gpio_request_outputs(const char *path, const unsigned *offsets, unsigned count,
                                                     const char *consumer, sprocket_gpio_bias bias,
                                                     sprocket_gpio_drive drive, uint64_t levels) {
  struct gpiod_line_request_config config = {consumer, GPIOD_LINE_REQUEST_DIRECTION_OUTPUT,
                                             bias_flags[bias] | drive_flags[drive]};
  return request_lines(path, offsets, count, config, levels);
}

void sprocket_gpio_release(sprocket_gpio_request *request) {
  if (request->chip) close_keeping_errno(request->chip);
  free(request);
}

int sprocket_gpio_descriptor(sprocket_gpio_request *request) {
  return gpiod_line_event_get_fd(request->lines.lines[0]);
}

int sprocket_gpio_level(sprocket_gpio_request *request) { return gpiod_line_get_value(request->lines.lines[0]); }

int sprocket_gpio_read_edges(sprocket_gpio_request *request, sprocket_gpio_edge *edges, unsigned capacity) {
  struct gpiod_line_event events[QUEUE_DEPTH];
  int count = gpiod_line_event_read_multiple(request->lines.lines[0], events,
                                             capacity < QUEUE_DEPTH ? capacity : QUEUE_DEPTH);
  for (int i = 0; i < count; i++)
    edges[i] = (sprocket_gpio_edge){(int64_t)events[i].ts.tv_sec * 1000000000 + events[i].ts.tv_nsec, 0,
                                    events[i].event_type == GPIOD_LINE_EVENT_RISING_EDGE};
  return count;
}

int sprocket_gpio_read_back(sprocket_gpio_request *request, uint64_t *levels) {
  int values[GPIOD_LINE_BULK_MAX_LINES];
  if (gpiod_line_get_value_bulk(&request->lines, values) < 0) return -1;
  *levels = 0;
  for (unsigned i = 0; i < request->lines.num_lines; i++) *levels |= (uint64_t)(values[i] == 1) << i;
  return 0;
}

int sprocket_gpio_write(sprocket_gpio_request *request, uint64_t levels, uint64_t mask) {
  int values[GPIOD_LINE_BULK_MAX_LINES];
  request->levels = (request->levels & ~mask) | (levels & mask);
  unpack(request->levels, values);
  return gpiod_line_set_value_bulk(&request->lines, values);
}

#endif
