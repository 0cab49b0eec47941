#include "store/location.h"

#include <filesystem>

#include "cerca/error.h"
#include "store/sqlite_store.h"

namespace cerca::store {
namespace {

void copy_all(Backend& source, Backend& target) {
  const auto from = source.connect();
  const auto to = target.connect();
  Transaction writing(*to, Access::write);
  {
    const Transaction reading(*from, Access::read);
    from->scan_since(0, [&](const Record& record) { to->put(record.kind, record.key, record.body); });
  }
  writing.commit();
  const auto log = source.connect_log(false);
  if (!log) return;
  const auto copied = target.connect_log(true);
  // Events first, so that each one's search is copied too.
  for (const LogKind kind : {LogKind::events, LogKind::searches})
    log->scan(kind, Time::min(), [&](const LogBatch& batch) { copied->append(batch); });
}

}  // namespace

bool is_postgres(std::string_view location) {
  return location.starts_with("postgres://") || location.starts_with("postgresql://");
}

bool exists(const std::string& location) {
  return location != ":memory:" && std::filesystem::exists(location);
}

std::unique_ptr<Backend> open(const std::string& location, bool create) {
  return open_sqlite(location, create);
}

void copy(Backend& source, const std::string& location) {
  if (exists(location))
    throw Error(Error::Kind::conflict, location + " already exists, and a backup never overwrites");
  make_sqlite_file(location, [&](Backend& target) { copy_all(source, target); });
}

}  // namespace cerca::store
