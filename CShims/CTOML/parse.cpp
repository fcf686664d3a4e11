// Some malformed files trip an assertion in toml++ just before it reports them properly. With NDEBUG its assertions
// become assumptions, which is worse, so they are made to do nothing.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <sstream>

#include "CTOML.h"

namespace {

struct Walker {
  void *context;
  sprocket_toml_visitor visit;

  void emit(sprocket_toml_item item, sprocket_toml_kind kind, std::string_view text = {}) const {
    item.kind = kind;
    item.text = text.data();
    item.text_size = text.size();
    visit(context, &item);
  }

  static sprocket_toml_item at(const toml::source_region &place) {
    sprocket_toml_item item{};
    item.line = place.begin.line;
    item.column = place.begin.column;
    item.end_column = place.end.line == place.begin.line ? place.end.column : place.begin.column;
    return item;
  }

  void walk(const toml::node &node, const toml::key *key) const {
    sprocket_toml_item item = at(node.source());
    if (key) {
      item.key = key->data();
      item.key_size = key->length();
      item.key_line = key->source().begin.line;
      item.key_column = key->source().begin.column;
    }
    if (auto table = node.as_table()) {
      emit(item, SPROCKET_TOML_TABLE);
      for (auto &&[name, member] : *table) walk(member, &name);
      emit(item, SPROCKET_TOML_END);
    } else if (auto array = node.as_array()) {
      emit(item, SPROCKET_TOML_ARRAY);
      for (auto &&element : *array) walk(element, nullptr);
      emit(item, SPROCKET_TOML_END);
    } else if (auto text = node.as_string()) {
      emit(item, SPROCKET_TOML_STRING, text->get());
    } else if (auto integer = node.as_integer()) {
      item.integer = integer->get();
      emit(item, SPROCKET_TOML_INTEGER);
    } else if (auto number = node.as_floating_point()) {
      item.number = number->get();
      emit(item, SPROCKET_TOML_FLOAT);
    } else if (auto flag = node.as_boolean()) {
      item.integer = flag->get();
      emit(item, SPROCKET_TOML_BOOLEAN);
    } else {
      std::ostringstream stream;
      if (auto date = node.as_date()) stream << date->get();
      if (auto time = node.as_time()) stream << time->get();
      if (auto both = node.as_date_time()) stream << both->get();
      emit(item, SPROCKET_TOML_STRING, stream.str());
    }
  }
};

}  // namespace

void sprocket_toml_parse(const char *text, size_t size, void *context, sprocket_toml_visitor visit) {
  const Walker walker{context, visit};
  const toml::parse_result result = toml::parse(std::string_view(text, size));
  if (result)
    walker.walk(result.table(), nullptr);
  else
    walker.emit(Walker::at(result.error().source()), SPROCKET_TOML_ERROR, result.error().description());
}
