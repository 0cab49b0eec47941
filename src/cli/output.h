#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "json/writer.h"

// Results go to standard output, and everything else to standard error.
namespace cerca::cli {

// Of a list of faults or findings; --json has the rest.
inline constexpr std::size_t kMostShown = 20;

// A line for people. Control characters in it become spaces, so that no provider's name can drive a terminal.
void print(std::string_view line);
void notice(std::string_view line);

void print_raw(std::string_view line);
void print_json(const auto& content) { print_raw(json::to_json(content)); }
void print_json_field(std::string_view name, const auto& value) {
  print_json([&](json::Writer& out) { out.field(name, value); });
}
// Throws if anything could not be written.
void flush_output();

// Columns that line up; those whose heading starts with ">" to the right.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> headings) : rows_{std::move(headings)} {}

  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  void print() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

// 1234567 as "1,234,567".
std::string grouped(std::size_t count);
std::string to_the_second(Time time);

// Shown only on a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(const std::string& label);
  ~ProgressBar();

  void set(double share_done);

 private:
  struct Bar;
  std::unique_ptr<Bar> bar_;
};

// Writes a file that only its owner may read, under another name until it is whole.
// A path of "" or "-" is standard output.
void write_output(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace cerca::cli
