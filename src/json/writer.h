#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "cerca/provider.h"

namespace cerca::json {

struct Rounded {
  double value;
  int decimals;  // At most 9.
};

// Text that is already JSON.
struct Raw {
  std::string_view json;
};

// Writes compact JSON straight into a buffer that it reuses. Other types join in with a function
// `write(Writer&, const T&)` in this namespace. Infinities and NaN become null.
class Writer {
 public:
  void clear() { size_ = 0; }
  // Every value is followed by a comma, which whatever closes it takes back.
  std::string_view text() const { return {buffer_.data(), size_ > 0 ? size_ - 1 : 0}; }

  // `members` writes what is between the brackets.
  void object(auto&& members) { enclose('{', members, '}'); }
  void array(auto&& items) { enclose('[', items, ']'); }

  // `name` needs no escaping.
  Writer& key(std::string_view name) {
    char* at = room(name.size() + 3);
    at[0] = '"';
    std::memcpy(at + 1, name.data(), name.size());
    at[name.size() + 1] = '"';
    at[name.size() + 2] = ':';
    size_ += name.size() + 3;
    return *this;
  }
  Writer& escaped_key(std::string_view name) {
    value(name);
    buffer_[size_ - 1] = ':';
    return *this;
  }

  void field(std::string_view name, const auto& content) { key(name).value(content); }
  template <class T>
  void field_if(std::string_view name, const std::optional<T>& content) {
    if (content) field(name, *content);
  }
  void text_or_null(std::string_view name, std::string_view content) {
    content.empty() ? field(name, Raw{"null"}) : field(name, content);
  }

  // A list with one object for each item, whose fields `members(item)` writes.
  void objects(std::string_view name, const auto& items, auto&& members) {
    key(name).array([&] {
      for (const auto& item : items) object([&] { members(item); });
    });
  }

  void value(std::string_view text);
  void value(Raw raw) { finish(std::ranges::copy(raw.json, room(raw.json.size() + 1)).out); }
  void value(double number);
  void value(float number);
  void value(Rounded number);
  void value(Time time);

  template <class T>
  void value(const T& content) {
    if constexpr (std::same_as<T, bool>) {
      value(Raw{content ? "true" : "false"});
    } else if constexpr (std::integral<T>) {
      char* at = room(kLongestNumber);
      finish(std::to_chars(at, at + kLongestNumber, content).ptr);
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      value(std::string_view(content));
    } else if constexpr (requires { content.has_value(); }) {
      content ? value(*content) : value(Raw{"null"});
    } else if constexpr (std::ranges::range<T>) {
      array([&] {
        for (const auto& item : content) value(item);
      });
    } else {
      write(*this, content);
    }
  }

 private:
  static constexpr std::size_t kLongestNumber = 32;

  char* room(std::size_t bytes) {
    if (size_ + bytes + 1 > buffer_.size()) grow(bytes + 1);
    return buffer_.data() + size_;
  }
  void grow(std::size_t bytes);
  void finish(char* end) {
    *end = ',';
    size_ = static_cast<std::size_t>(end + 1 - buffer_.data());
  }
  void enclose(char open, auto& inside, char close) {
    *room(1) = open;
    ++size_;
    inside();
    if (buffer_[size_ - 1] == ',') --size_;
    char* at = room(1);
    *at = close;
    finish(at + 1);
  }

  std::string buffer_;
  std::size_t size_ = 0;
};

template <class T>
std::string to_json(const T& content) {
  Writer out;
  if constexpr (std::invocable<T, Writer&>) {
    out.object([&] { content(out); });
  } else {
    out.value(content);
  }
  return std::string(out.text());
}

// In valid JSON, a line break can only be white space.
inline void put_on_one_line(std::string& json) {
  std::erase_if(json, [](char c) { return c == '\n' || c == '\r'; });
}

}  // namespace cerca::json
