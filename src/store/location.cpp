#include "store/location.h"

#include <filesystem>

#include "cerca/error.h"
#include "store/postgres_store.h"
#include "store/sqlite_store.h"
#include "text/assert.h"

namespace cerca::store {
namespace {

void copy_all(Backend& source, Backend& target) {
  if (const auto log = source.connect_log(false)) {
    const auto copied = target.connect_log(true);
    // What an earlier copy left, if it was cut short.
    copied->evict(Time::max(), 0);
    // Events first, so that each one's search is copied too.
    for (const LogKind kind : {LogKind::events, LogKind::searches})
      log->scan(kind, Time::min(), [&](const LogBatch& batch) { copied->append(batch); });
  }
  // Records last, and at once: without them, the target is not a store.
  const auto from = source.connect();
  const auto to = target.connect();
  const Transaction reading(*from, Access::read);
  Transaction writing(*to, Access::write);
  if (to->last_seq() != 0) throw Error("backup_target_used");
  from->scan_since(0, kEveryKind,
                   [&](const Record& record) { to->put(record.kind, record.key, record.body); });
  writing.commit();
}

// These would otherwise be taken for a file's name, password and all.
void refuse_other_databases(const std::string& location) {
  if (location.contains("://") || location.contains("dbname=") || location.contains("password="))
    throw Error("bad_location", {{"field", "--db"}});
}

}  // namespace

bool is_plain_url(std::string_view url) {
  const std::string_view rest = url.substr(url.find("://") + 3);
  return !rest.contains('@') || rest.rfind('@') == rest.find_first_of("@/?");
}

void refuse_missing_store(const std::string& location) {
  throw Error("no_store", {{"store", without_passwords(location)}});
}

std::unique_ptr<Backend> open(const std::string& location, bool create) {
  if (is_postgres(location)) return open_postgres(location, create);
  if (!store_exists(location) && !create && location != ":memory:") refuse_missing_store(location);
  return open_sqlite(location, create);
}

std::unique_ptr<MigrationLock> lock_for_migration(const std::string& location) {
  return is_postgres(location) ? lock_postgres_for_migration(location) : lock_sqlite_for_migration(location);
}

void copy(Backend& source, const std::string& location) {
  CERCA_ASSERT(source.format() == kStoreFormat);
  if (store_exists(location)) {
    throw Error("backup_target_exists", {{"store", without_passwords(location)}});
  }
  if (is_postgres(location)) return copy_all(source, *open_postgres(location, true));
  make_sqlite_file(location, [&](Backend& target) { copy_all(source, target); });
}

}  // namespace cerca::store

namespace cerca {

bool is_postgres(std::string_view db) {
  return db.starts_with("postgres://") || db.starts_with("postgresql://");
}

std::string without_passwords(std::string_view text) {
  if (!text.contains("://")) return std::string(text);
  const std::string start(text.substr(0, text.find("://") + 3));
  if (!store::is_plain_url(text)) return start + "…";
  const std::string_view host_onwards =
      text.substr(text.contains('@') ? std::max(text.rfind('@') + 1, start.size()) : start.size());
  return start + std::string(host_onwards.substr(0, host_onwards.find('?')));
}

bool store_exists(const std::string& db) {
  if (is_postgres(db)) return store::postgres_has_store(db);
  store::refuse_other_databases(db);
  return db != ":memory:" && std::filesystem::exists(db);
}

}  // namespace cerca
