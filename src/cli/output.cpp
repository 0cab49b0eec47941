#include "cli/output.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <indicators/progress_bar.hpp>
#include <iostream>

#include "cerca/error.h"
#include "text/fold.h"
#include "text/time.h"

namespace cerca::cli {
namespace {

std::string harmless(std::string_view line) {
  std::string result(line);
  std::ranges::replace_if(result, [](char c) { return c != '\n' && text::is_control(c); }, ' ');
  return result;
}

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

[[noreturn]] void fail_to_write(std::string_view path) {
  throw Error("cannot_write", {{"path", path}, {"detail", std::strerror(errno)}});
}

}  // namespace

void print_raw(std::string_view line) {
  std::fwrite(line.data(), 1, line.size(), stdout);  // NOLINT(bugprone-suspicious-stringview-data-usage)
  std::fputc('\n', stdout);
}

void print(std::string_view line) { print_raw(harmless(line)); }

void notice(std::string_view line) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", harmless(line).c_str());
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw Error("cannot_write_output", {{"detail", std::strerror(errno)}});
}

void TextTable::print() const {
  const std::vector<std::string>& headings = rows_[0];
  std::vector<std::size_t> widths(headings.size());
  const auto cell = [&](const std::vector<std::string>& row, std::size_t i) {
    std::string text = row[i].substr(&row == &headings && row[i].starts_with('>') ? 1 : 0);
    std::ranges::replace(text, '\n', ' ');
    return text;
  };
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(cell(row, i)));
  }
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(cell(row, i)), ' ');
      line += (headings[i].starts_with('>') ? padding + cell(row, i) : cell(row, i) + padding) + "  ";
    }
    cli::print(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string grouped(std::size_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string to_the_second(Time time) { return text::format_time(floor<std::chrono::seconds>(time)); }

struct ProgressBar::Bar : indicators::ProgressBar {
  explicit Bar(const std::string& label)
      : indicators::ProgressBar(indicators::option::PrefixText(label + " "), indicators::option::BarWidth(40),
                                indicators::option::ShowPercentage(true),
                                indicators::option::Stream(std::cerr)) {}
};

ProgressBar::ProgressBar(const std::string& label)
    : bar_(isatty(STDERR_FILENO) != 0 ? std::make_unique<Bar>(label) : nullptr) {
  set(0);
}

ProgressBar::~ProgressBar() {
  if (bar_) std::cerr << "\r\x1b[K";
}

void ProgressBar::set(double share_done) {
  if (bar_) bar_->set_progress(std::min<std::size_t>(99, static_cast<std::size_t>(share_done * 100)));
}

void write_output(const std::string& path, const std::function<void(std::ostream&)>& write) {
  if (path.empty() || path == "-") {
    write(std::cout);
    return flush_output();
  }
  const bool is_special = std::filesystem::exists(path) &&
                          !std::filesystem::is_regular_file(std::filesystem::symlink_status(path));
  const std::string partial = is_special ? path : fmt::format("{}.partial-{}", path, getpid());
  umask(0077);
  try {
    std::ofstream out(partial, std::ios::binary);
    if (out) write(out);
    out.close();
    if (!out) fail_to_write(path);
    if (!is_special) std::filesystem::rename(partial, path);
  } catch (...) {
    if (!is_special) std::filesystem::remove(partial);
    throw;
  }
}

}  // namespace cerca::cli
