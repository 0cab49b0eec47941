#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

struct zip;
struct zip_file;

// Zip archives in memory, through libzip.
namespace cerca::files {

// One file of an archive, inflated as it is read. Failures are thrown as "damaged_workbook".
class ZipEntry {
 public:
  explicit ZipEntry(zip_file* file);

  // How many bytes it put there: 0 at the end.
  std::size_t read(std::span<char> buffer);

 private:
  std::unique_ptr<zip_file, int (*)(zip_file*)> file_;
  std::size_t bytes_read_ = 0;
};

class ZipReader {
 public:
  // The bytes must outlive the reader, and the reader its entries.
  explicit ZipReader(std::string_view bytes);

  // Names match in any letter case, and with backslashes, as some programs on Windows write them.
  bool has(const std::string& name) const;
  ZipEntry open(const std::string& name) const;

 private:
  std::string as_stored(std::string name) const;

  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

struct FileToZip {
  const char* name;
  std::string_view bytes;
};

std::string zipped(std::span<const FileToZip> files);

}  // namespace cerca::files
