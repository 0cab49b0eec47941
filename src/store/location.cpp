#include "store/location.h"

#include <filesystem>

#include "cerca/error.h"
#include "store/postgres_store.h"
#include "store/sqlite_store.h"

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
  from->scan_since(0, [&](const Record& record) { to->put(record.kind, record.key, record.body); });
  writing.commit();
}

// These would otherwise be taken for a file's name, password and all.
void refuse_other_databases(const std::string& location) {
  if (location.contains("://") || location.contains("dbname=") || location.contains("password="))
    throw Error("bad_location", {{"field", "--db"}});
}

}  // namespace

bool is_postgres(std::string_view location) {
  return location.starts_with("postgres://") || location.starts_with("postgresql://");
}

bool is_plain_url(std::string_view url) {
  const std::string_view rest = url.substr(url.find("://") + 3);
  return !rest.contains('@') || rest.rfind('@') == rest.find_first_of("@/?");
}

std::string without_passwords(std::string_view text) {
  if (!text.contains("://")) return std::string(text);
  const std::string start(text.substr(0, text.find("://") + 3));
  if (!is_plain_url(text)) return start + "…";
  const std::string_view host_onwards =
      text.substr(text.contains('@') ? std::max(text.rfind('@') + 1, start.size()) : start.size());
  return start + std::string(host_onwards.substr(0, host_onwards.find('?')));
}

bool exists(const std::string& location) {
  if (is_postgres(location)) return postgres_has_store(location);
  refuse_other_databases(location);
  return location != ":memory:" && std::filesystem::exists(location);
}

std::unique_ptr<Backend> open(const std::string& location, bool create) {
  if (!exists(location) && !create && location != ":memory:") {
    throw Error("no_store", {{"store", without_passwords(location)}});
  }
  return is_postgres(location) ? open_postgres(location) : open_sqlite(location, create);
}

void copy(Backend& source, const std::string& location) {
  if (exists(location)) {
    throw Error("backup_target_exists", {{"store", without_passwords(location)}});
  }
  if (is_postgres(location)) return copy_all(source, *open_postgres(location));
  make_sqlite_file(location, [&](Backend& target) { copy_all(source, target); });
}

}  // namespace cerca::store
