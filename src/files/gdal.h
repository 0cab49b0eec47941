#pragma once

#include <string>
#include <string_view>

namespace cerca::files {

// GDAL is shown only files in memory, and only its xlsx driver, so no file can make it reach for another.
class MemoryFile {
 public:
  // With no bytes, a place for GDAL to write.
  MemoryFile(std::string_view bytes, const char* name);
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile();

  const char* path() const { return path_.c_str(); }
  std::string_view bytes() const;

 private:
  std::string path_;
};

}  // namespace cerca::files
