#include "files/zip.h"

#include <zip.h>

#include <algorithm>

#include "cerca/error.h"
#include "files/read_file.h"

namespace cerca::files {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

Source source_of(std::string_view bytes) {
  return {zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free};
}

// Null if it is no archive.
zip_t* open_archive(const Source& source, int flags) {
  zip_t* archive = zip_open_from_source(source.get(), flags, nullptr);
  if (archive != nullptr) zip_source_keep(source.get());
  return archive;
}

}  // namespace

ZipEntry::ZipEntry(zip_file* file) : file_(file, zip_fclose) {}

std::size_t ZipEntry::read(std::span<char> buffer) {
  const zip_int64_t count = zip_fread(file_.get(), buffer.data(), buffer.size());
  if (count < 0) throw Error("damaged_workbook", {{"detail", zip_file_strerror(file_.get())}});
  bytes_read_ += static_cast<std::size_t>(count);
  if (bytes_read_ > kMaxFileBytes) refuse_size();
  return static_cast<std::size_t>(count);
}

ZipReader::ZipReader(std::string_view bytes)
    : archive_(open_archive(source_of(bytes), ZIP_RDONLY), zip_discard) {
  if (!archive_) throw Error("not_workbook");
}

std::string ZipReader::as_stored(std::string name) const {
  if (zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) < 0) std::ranges::replace(name, '/', '\\');
  return name;
}

bool ZipReader::has(const std::string& name) const {
  return zip_name_locate(archive_.get(), as_stored(name).c_str(), ZIP_FL_NOCASE) >= 0;
}

ZipEntry ZipReader::open(const std::string& name) const {
  zip_file_t* file = zip_fopen(archive_.get(), as_stored(name).c_str(), ZIP_FL_NOCASE);
  if (file == nullptr)
    throw Error("damaged_workbook", {{"detail", name + ": " + zip_strerror(archive_.get())}});
  return ZipEntry(file);
}

std::string zipped(std::span<const FileToZip> files) {
  constexpr zip_uint32_t kLevel = 3;  // libzip's own choice takes five times as long, to save a fifth.
  const Source result = source_of({});
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(open_archive(result, ZIP_TRUNCATE), zip_discard);
  const auto check = [&](zip_int64_t status) {
    if (status < 0) throw Error("cannot_write_workbook", {{"detail", zip_strerror(archive.get())}});
    return static_cast<zip_uint64_t>(status);
  };
  for (const auto& [name, bytes] : files) {
    const auto index = check(zip_file_add(archive.get(), name, source_of(bytes).release(), 0));
    check(zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, kLevel));
  }
  check(zip_close(archive.get()));
  std::ignore = archive.release();

  zip_stat_t stat;
  zip_source_stat(result.get(), &stat);
  std::string bytes(stat.size, '\0');
  zip_source_open(result.get());
  zip_source_read(result.get(), bytes.data(), bytes.size());
  return bytes;
}

}  // namespace cerca::files
