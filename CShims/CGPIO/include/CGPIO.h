// One interface over libgpiod 1.6 and 2.x. The installed header decides which is compiled.
// Levels are electrical. A failure returns -1 or NULL and sets errno.
#ifndef SPROCKET_CGPIO_H
#define SPROCKET_CGPIO_H

#include <stdbool.h>
#include <stdint.h>

// The kernel's limit on labels and consumer names, with the final zero.
#define SPROCKET_GPIO_NAME_SIZE 32

typedef enum { SPROCKET_BIAS_AS_IS, SPROCKET_BIAS_NONE, SPROCKET_BIAS_UP, SPROCKET_BIAS_DOWN } sprocket_gpio_bias;
typedef enum { SPROCKET_DRIVE_PUSH_PULL, SPROCKET_DRIVE_OPEN_DRAIN, SPROCKET_DRIVE_OPEN_SOURCE } sprocket_gpio_drive;
typedef enum {
  SPROCKET_EDGES_BOTH, SPROCKET_EDGES_RISING, SPROCKET_EDGES_FALLING, SPROCKET_EDGES_NONE
} sprocket_gpio_edges;

typedef struct {
  int64_t nanoseconds;
  uint32_t sequence;  // 0 on 1.6
  bool is_rising;
} sprocket_gpio_edge;

typedef struct sprocket_gpio_request sprocket_gpio_request;

// The depth of the kernel's queue if it overflows without a sign (1.6), or 0 if edges are numbered (2.x).
int sprocket_gpio_silent_queue_depth(void);

// Returns the number of lines.
int sprocket_gpio_chip_info(const char *path, char label[SPROCKET_GPIO_NAME_SIZE]);
// Returns a sum of these.
enum { SPROCKET_LINE_IS_USED = 1, SPROCKET_LINE_IS_OUTPUT = 2 };
int sprocket_gpio_line_info(const char *path, unsigned offset, char consumer[SPROCKET_GPIO_NAME_SIZE]);

sprocket_gpio_request *sprocket_gpio_request_input(const char *path, unsigned offset, const char *consumer,
                                                   sprocket_gpio_bias bias, sprocket_gpio_edges edges, unsigned depth);
sprocket_gpio_request *sprocket_gpio_request_outputs(const char *path, const unsigned *offsets, unsigned count,
                                                     const char *consumer, sprocket_gpio_bias bias,
                                                     sprocket_gpio_drive drive, uint64_t levels);
void sprocket_gpio_release(sprocket_gpio_request *request);

// For inputs. One with no edges has only a level.
int sprocket_gpio_descriptor(sprocket_gpio_request *request);
int sprocket_gpio_level(sprocket_gpio_request *request);
int sprocket_gpio_read_edges(sprocket_gpio_request *request, sprocket_gpio_edge *edges, unsigned capacity);

// The levels that the lines really have, with bit n for the nth.
int sprocket_gpio_read_back(sprocket_gpio_request *request, uint64_t *levels);
// For outputs. In both versions this is one ioctl on stack data, so a signal handler may call it.
int sprocket_gpio_write(sprocket_gpio_request *request, uint64_t levels, uint64_t mask);

#endif
