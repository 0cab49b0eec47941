#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/error.h"
#include "cerca/provider.h"

namespace cerca::json {

// A named piece of a request, whether it came as JSON, in a query string or as a command-line flag, so that
// each request has one decoder. It owns nothing. An accessor throws, naming the field, if the value is of
// another type.
class Value {
 public:
  enum class Type { null, boolean, number, string, array, object, untyped };
  using Visitor = std::function<void(const Value&)>;

  static constexpr int kMaxDepth = 32;

  // Valid until this thread parses another document.
  static Value parse_json(std::string_view json);
  // An object of untyped values. An empty one, as a blank form field gives, counts as null.
  static Value query_string(std::string_view query) { return {"query", query, Source::query}; }
  // The same, from names and texts that need no decoding.
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  static Value pairs(const Pairs& fields) {
    Value value("options", {}, Source::pairs);
    value.pairs_ = &fields;
    return value;
  }
  static Value untyped(std::string_view name, std::string_view text) { return {name, text, Source::text}; }
  // A piece of valid JSON that was kept as text. A list or an object is valid as `parse_json`'s result is.
  static Value kept_json(std::string_view json);

  // A JSON list of texts. Unlike `parse_json`, it leaves this thread's other values valid.
  static std::vector<std::string> parse_texts(std::string_view json);

  std::string_view name() const { return name_; }
  Type type() const;
  bool is_null() const { return type() == Type::null; }
  bool is_text() const { return type() == Type::string || type() == Type::untyped; }
  bool is_nested() const { return type() == Type::array || type() == Type::object; }

  bool boolean() const;
  double number() const;
  std::int64_t integer() const;
  // Saturates, so that a huge value meets the caller's own check of range.
  int small_integer() const;
  std::string_view text() const;
  Time time() const;
  // A JSON array, or untyped text with commas.
  std::vector<std::string> texts() const;
  // Written again as compact JSON.
  std::string json() const;

  void for_each_field(const Visitor& visit) const;
  void for_each_item(const Visitor& visit) const;
  std::optional<Value> find(std::string_view key) const;

  [[noreturn]] void refuse(std::string_view code, Message::Parameters parameters = {}) const;
  // `known` is the names of the fields there are, with spaces between.
  [[noreturn]] void refuse_as_unknown(std::string_view known) const;

 private:
  enum class Source { json, query, pairs, text, number };
  struct Element;

  Value(std::string_view name, std::string_view text, Source source)
      : name_(name), text_(text), source_(source) {}

  std::string_view name_;
  std::string_view text_;
  Source source_;
  const Pairs* pairs_ = nullptr;
  // simdjson's handle: its header is too slow to include everywhere.
  std::array<std::uint64_t, 2> element_{};
};

// Percent-decodes part of a URL. Throws unless the result is UTF-8.
std::string decode_url_part(std::string_view encoded, bool plus_is_space);

}  // namespace cerca::json
