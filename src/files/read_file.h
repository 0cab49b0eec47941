#pragma once

#include <string>
#include <string_view>

namespace cerca::files {

inline constexpr std::size_t kMaxFileBytes = 1'900'000'000;

struct FileLimit {
  std::size_t bytes = kMaxFileBytes;
  std::string_view words = "1.9 GB";
};

// The file's bytes; "-" is standard input.
std::string read_file(const std::string& path, const FileLimit& limit = {});

// Says that a file is over the limit.
[[noreturn]] void refuse_size(const FileLimit& limit = {});

}  // namespace cerca::files
