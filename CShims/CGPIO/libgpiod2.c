#include <gpiod.h>

// Only the header of 1.x defines this.
#ifndef GPIOD_LINE_BULK_MAX_LINES

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "CGPIO.h"

#define MAX_LINES 64
#define EDGES_PER_READ 64

struct sprocket_gpio_request {
  struct gpiod_line_request *lines;
  struct gpiod_edge_event_buffer *events;
  unsigned offsets[MAX_LINES];
  unsigned count;
};

static const enum gpiod_line_bias biases[] = {GPIOD_LINE_BIAS_AS_IS, GPIOD_LINE_BIAS_DISABLED, GPIOD_LINE_BIAS_PULL_UP,
                                              GPIOD_LINE_BIAS_PULL_DOWN};
static const enum gpiod_line_drive drives[] = {GPIOD_LINE_DRIVE_PUSH_PULL, GPIOD_LINE_DRIVE_OPEN_DRAIN,
                                               GPIOD_LINE_DRIVE_OPEN_SOURCE};
static const enum gpiod_line_edge detections[] = {GPIOD_LINE_EDGE_BOTH, GPIOD_LINE_EDGE_RISING, GPIOD_LINE_EDGE_FALLING,
                                                  GPIOD_LINE_EDGE_NONE};

static void close_keeping_errno(struct gpiod_chip *chip) {
  int saved = errno;
  gpiod_chip_close(chip);
  errno = saved;
}

static enum gpiod_line_value value_of(uint64_t levels, unsigned bit) {
  return (levels >> bit) & 1 ? GPIOD_LINE_VALUE_ACTIVE : GPIOD_LINE_VALUE_INACTIVE;
}

int sprocket_gpio_silent_queue_depth(void) { return 0; }

int sprocket_gpio_chip_info(const char *path, char label[SPROCKET_GPIO_NAME_SIZE]) {
  struct gpiod_chip *chip = gpiod_chip_open(path);
  if (!chip) return -1;
  struct gpiod_chip_info *info = gpiod_chip_get_info(chip);
  close_keeping_errno(chip);
  if (!info) return -1;
  snprintf(label, SPROCKET_GPIO_NAME_SIZE, "%s", gpiod_chip_info_get_label(info));
  int count = (int)gpiod_chip_info_get_num_lines(info);
  gpiod_chip_info_free(info);
  return count;
}

int sprocket_gpio_line_info(const char *path, unsigned offset, char consumer[SPROCKET_GPIO_NAME_SIZE]) {
  struct gpiod_chip *chip = gpiod_chip_open(path);
  if (!chip) return -1;
  struct gpiod_line_info *info = gpiod_chip_get_line_info(chip, offset);
  close_keeping_errno(chip);
  if (!info) return -1;
  const char *name = gpiod_line_info_get_consumer(info);
  snprintf(consumer, SPROCKET_GPIO_NAME_SIZE, "%s", name ? name : "");
  int result = gpiod_line_info_is_used(info);
  if (gpiod_line_info_get_direction(info) == GPIOD_LINE_DIRECTION_OUTPUT) result |= SPROCKET_LINE_IS_OUTPUT;
  gpiod_line_info_free(info);
  return result;
}

// Frees `settings`.
static sprocket_gpio_request *request_lines(const char *path, const unsigned *offsets, unsigned count,
                                            const char *consumer, struct gpiod_line_settings *settings, uint64_t levels,
                                            unsigned depth) {
  sprocket_gpio_request *request = calloc(1, sizeof *request);
  struct gpiod_line_config *lines = gpiod_line_config_new();
  struct gpiod_request_config *config = gpiod_request_config_new();
  struct gpiod_chip *chip = gpiod_chip_open(path);
  bool ok = request && lines && config && chip;
  for (unsigned i = 0; ok && i < count; i++) {
    gpiod_line_settings_set_output_value(settings, value_of(levels, i));
    ok = gpiod_line_config_add_line_settings(lines, &offsets[i], 1, settings) == 0;
  }
  if (ok) {
    gpiod_request_config_set_consumer(config, consumer);
    gpiod_request_config_set_event_buffer_size(config, depth);
    memcpy(request->offsets, offsets, count * sizeof *offsets);
    request->count = count;
    request->lines = gpiod_chip_request_lines(chip, config, lines);
    if (request->lines && depth) request->events = gpiod_edge_event_buffer_new(EDGES_PER_READ);
    ok = request->lines && (!depth || request->events);
  }
  int saved = errno;
  gpiod_chip_close(chip);
  gpiod_request_config_free(config);
  gpiod_line_config_free(lines);
  gpiod_line_settings_free(settings);
  if (!ok && request) sprocket_gpio_release(request);
  errno = saved;
  return ok ? request : NULL;
}

sprocket_gpio_request *sprocket_gpio_request_input(const char *path, unsigned offset, const char *consumer,
                                                   sprocket_gpio_bias bias, sprocket_gpio_edges edges, unsigned depth) {
  struct gpiod_line_settings *settings = gpiod_line_settings_new();
  if (!settings) return NULL;
  gpiod_line_settings_set_direction(settings, GPIOD_LINE_DIRECTION_INPUT);
  gpiod_line_settings_set_bias(settings, biases[bias]);
  gpiod_line_settings_set_edge_detection(settings, detections[edges]);
  return request_lines(path, &offset, 1, consumer, settings, 0, depth);
}

sprocket_gpio_request *sprocket_gpio_request_outputs(const char *path, const unsigned *offsets, unsigned count,
                                                     const char *consumer, sprocket_gpio_bias bias,
                                                     sprocket_gpio_drive drive, uint64_t levels) {
  struct gpiod_line_settings *settings = gpiod_line_settings_new();
  if (!settings) return NULL;
  gpiod_line_settings_set_direction(settings, GPIOD_LINE_DIRECTION_OUTPUT);
  gpiod_line_settings_set_bias(settings, biases[bias]);
  gpiod_line_settings_set_drive(settings, drives[drive]);
  return request_lines(path, offsets, count, consumer, settings, levels, 0);
}

void sprocket_gpio_release(sprocket_gpio_request *request) {
  gpiod_edge_event_buffer_free(request->events);
  gpiod_line_request_release(request->lines);
  free(request);
}

int sprocket_gpio_descriptor(sprocket_gpio_request *request) { return gpiod_line_request_get_fd(request->lines); }

int sprocket_gpio_level(sprocket_gpio_request *request) {
  return gpiod_line_request_get_value(request->lines, request->offsets[0]);
}

int sprocket_gpio_read_edges(sprocket_gpio_request *request, sprocket_gpio_edge *edges, unsigned capacity) {
  int count = gpiod_line_request_read_edge_events(request->lines, request->events,
                                                  capacity < EDGES_PER_READ ? capacity : EDGES_PER_READ);
  for (int i = 0; i < count; i++) {
    struct gpiod_edge_event *event = gpiod_edge_event_buffer_get_event(request->events, (unsigned long)i);
    edges[i] = (sprocket_gpio_edge){(int64_t)gpiod_edge_event_get_timestamp_ns(event),
                                    (uint32_t)gpiod_edge_event_get_line_seqno(event),
                                    gpiod_edge_event_get_event_type(event) == GPIOD_EDGE_EVENT_RISING_EDGE};
  }
  return count;
}

int sprocket_gpio_read_back(sprocket_gpio_request *request, uint64_t *levels) {
  enum gpiod_line_value values[MAX_LINES];
  if (gpiod_line_request_get_values_subset(request->lines, request->count, request->offsets, values) < 0) return -1;
  *levels = 0;
  for (unsigned i = 0; i < request->count; i++) *levels |= (uint64_t)(values[i] == GPIOD_LINE_VALUE_ACTIVE) << i;
  return 0;
}

int sprocket_gpio_write(sprocket_gpio_request *request, uint64_t levels, uint64_t mask) {
  unsigned offsets[MAX_LINES];
  enum gpiod_line_value values[MAX_LINES];
  size_t count = 0;
  for (unsigned i = 0; i < request->count; i++) {
    if (!((mask >> i) & 1)) continue;
    offsets[count] = request->offsets[i];
    values[count++] = value_of(levels, i);
  }
  return count ? gpiod_line_request_set_values_subset(request->lines, count, offsets, values) : 0;
}

#endif
