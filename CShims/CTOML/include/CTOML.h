// Parses TOML with toml++, and walks the result.
#ifndef SPROCKET_CTOML_H
#define SPROCKET_CTOML_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SPROCKET_TOML_TABLE,  // its members follow, and then an END
  SPROCKET_TOML_ARRAY,  // likewise
  SPROCKET_TOML_END,
  SPROCKET_TOML_STRING,  // also a date or a time, as text
  SPROCKET_TOML_INTEGER,
  SPROCKET_TOML_FLOAT,
  SPROCKET_TOML_BOOLEAN,
  SPROCKET_TOML_ERROR,  // the only item of a file that does not parse
} sprocket_toml_kind;

// The pointers are good only during the call.
typedef struct {
  sprocket_toml_kind kind;
  const char *key, *text;
  size_t key_size, text_size;
  int64_t integer;
  double number;
  uint32_t key_line, key_column, line, column, end_column;
} sprocket_toml_item;

typedef void (*sprocket_toml_visitor)(void *context, const sprocket_toml_item *item);

// It recurses, so the caller must first have bounded the nesting.
void sprocket_toml_parse(const char *text, size_t size, void *context, sprocket_toml_visitor visit);

#ifdef __cplusplus
}
#endif

#endif
