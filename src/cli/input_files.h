#pragma once

#include "cerca/files.h"
#include "cerca/models.h"
#include "text/decode.h"

namespace cerca::cli {

// A file of settings, as UTF-8.
inline std::string read_patch(const std::string& path) {
  return text::decode(files::read_file(path, {kMaxConfigBytes, "4 MB"})).text;
}

inline std::string read_model(const std::string& path) {
  return files::read_file(path, {kMaxModelBytes, "64 MB"});
}

}  // namespace cerca::cli
