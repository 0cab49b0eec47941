#include "files/read_file.h"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "cerca/error.h"

namespace cerca::files {

void refuse_size(const FileLimit& limit) {
  throw limit.bytes == kMaxFileBytes ? Error("import_too_large")
                                     : Error("file_too_large", {{"limit", limit.words}});
}

std::string read_file(const std::string& path, const FileLimit& limit) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& in = path == "-" ? std::cin : file;
  std::string bytes;
  if (std::filesystem::is_regular_file(path)) {
    if (std::filesystem::file_size(path) > limit.bytes) refuse_size(limit);
    bytes.reserve(std::filesystem::file_size(path));
  }
  for (char block[1 << 16]; in;) {
    bytes.append(block, static_cast<std::size_t>(in.read(block, sizeof block).gcount()));
    if (bytes.size() > limit.bytes) refuse_size(limit);
  }
  if (!in.eof()) throw Error("cannot_open", {{"path", path}, {"detail", std::strerror(errno)}});
  return bytes;
}

}  // namespace cerca::files
