#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/names.h"

namespace cerca::config {

using Json = nlohmann::ordered_json;

// One value of the document, and its path. Each accessor throws, naming the path, if the value does not suit.
class Setting {
 public:
  Setting(const Json& value, std::string path) : value_(&value), path_(std::move(path)) {}

  // A missing key reads as null.
  Setting operator[](const std::string& key) const;
  void allow_only(std::span<const std::string_view> keys) const;
  std::vector<Setting> items() const;
  std::vector<std::string> keys() const;

  bool is_null() const;
  bool is_number() const;
  const std::string& path() const { return path_; }
  std::string json() const;
  bool boolean() const;
  double number(double least, double most) const;
  int integer(int least, int most) const;
  std::string text() const;
  std::vector<std::string> texts() const;

  std::optional<double> optional_number(double least, double most) const {
    return is_null() ? std::nullopt : std::optional(number(least, most));
  }

  template <std::size_t kCount>
  std::array<double, kCount> numbers(double least, double most) const {
    const std::vector<Setting> list = items();
    if (list.size() != kCount) refuse("wrong_count_of_numbers", {{"count", kCount}});
    std::array<double, kCount> values{};
    for (std::size_t i = 0; i < kCount; ++i) values[i] = list[i].number(least, most);
    return values;
  }

  template <class Enum, std::size_t kCount>
  Enum choice(const text::Names<Enum, kCount>& names) const {
    return names.parse(text(), path_);
  }

  [[noreturn]] void refuse(std::string_view code, Message::Parameters parameters = {}) const;

 private:
  const Json* value_;
  std::string path_;
};

struct Config;
Config read_config(const Setting& document);

}  // namespace cerca::config
