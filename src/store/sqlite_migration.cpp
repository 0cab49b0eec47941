#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "store/sqlite.h"
#include "store/sqlite_store.h"

namespace cerca::store {
namespace {

namespace fs = std::filesystem;

class SqliteMigrationLock final : public MigrationLock {
 public:
  // It locks the store's folder: closing any descriptor of the file itself would drop SQLite's own locks.
  explicit SqliteMigrationLock(const std::string& path)
      : path_(path),
        partial_(path + ".copy.partial"),
        folder_(::open(fs::canonical(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(folder_, LOCK_EX);
    remove_partial_copy();
  }
  SqliteMigrationLock(const SqliteMigrationLock&) = delete;

  ~SqliteMigrationLock() override {
    remove_partial_copy();
    ::close(folder_);
  }

  // A process that is only starting, and will then wait for this lock, has it open for a moment.
  bool is_open_elsewhere() override {
    for (int attempt = 0; attempt < 20; ++attempt) {
      if (sqlite::Database(fs::absolute(path_), path_).is_alone()) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return true;
  }

  void copy_store(const std::function<void(double)>& on_progress) override {
    const auto bytes = static_cast<double>(fs::file_size(path_));
    const bool has_log = fs::exists(path_ + "-log");
    const double share = has_log ? bytes / (bytes + static_cast<double>(fs::file_size(path_ + "-log"))) : 1;
    copy_file("", [&](double done) { on_progress(done * share); });
    if (has_log) copy_file("-log", [&](double done) { on_progress(share + done * (1 - share)); });
  }

  std::string keep_copy(int format) override {
    // An earlier copy may be the only one of another store.
    std::string kept = fmt::format("{}.format-{}", path_, format);
    for (int number = 2; fs::exists(kept) || fs::exists(kept + "-log"); ++number)
      kept = fmt::format("{}.format-{}.{}", path_, format, number);
    if (fs::exists(partial_ + "-log")) fs::rename(partial_ + "-log", kept + "-log");
    fs::rename(partial_, kept);
    fsync(folder_);
    return kept;
  }

 private:
  void copy_file(const std::string& suffix, const std::function<void(double)>& on_progress) const {
    create_private_file(partial_ + suffix);
    sqlite::Database target(fs::absolute(partial_ + suffix), partial_ + suffix);
    sqlite::Database(fs::absolute(path_ + suffix), path_ + suffix).copy_to(target, on_progress);
  }

  // What a migration leaves if it is killed.
  void remove_partial_copy() const {
    std::error_code absent;
    for (const char* file : {"", "-log"}) {
      for (const char* suffix : {"", "-journal", "-wal", "-shm"})
        fs::remove(partial_ + file + suffix, absent);
    }
  }

  std::string path_;
  std::string partial_;
  int folder_;
};

}  // namespace

std::vector<std::string> copies_kept_by_migrations(const std::string& absolute_path) {
  const std::string start = absolute_path + ".format-";
  std::vector<std::string> copies;
  for (const fs::path& file : fs::directory_iterator(fs::path(absolute_path).parent_path())) {
    const std::string& path = file.native();
    if (path.starts_with(start) && path.find_first_not_of("0123456789.", start.size()) == std::string::npos)
      copies.push_back(path);
  }
  return copies;
}

std::unique_ptr<MigrationLock> lock_sqlite_for_migration(const std::string& path) {
  return std::make_unique<SqliteMigrationLock>(path);
}

}  // namespace cerca::store
