#include "store/postgres_purge.h"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "cerca/error.h"

namespace cerca::store::postgres {
namespace {

using namespace std::chrono_literals;

void keep_trying(std::chrono::milliseconds pause, const std::function<bool()>& succeeds) {
  const auto give_up_at = std::chrono::steady_clock::now() + 6s;
  while (!succeeds()) {
    if (std::chrono::steady_clock::now() > give_up_at) throw Error("purge_waits_for_transaction");
    std::this_thread::sleep_for(pause);
  }
}

// PostgreSQL keeps the rows that any of them could still see.
void wait_for_older_transactions(Connection& connection) {
  const std::string any_is_older = fmt::format(
      "SELECT (pg_snapshot_xmin(pg_current_snapshot()) < '{0}'::xid8 OR EXISTS (SELECT FROM pg_stat_activity "
      "WHERE coalesce(datname = current_database(), true) AND usesysid IS NOT NULL "
      "AND age(backend_xmin) > age('{0}'::xid8::xid)))::integer",
      connection.start("SELECT pg_snapshot_xmax(pg_current_snapshot())"));
  keep_trying(20ms, [&] { return connection.start(any_is_older) == 0; });
}

}  // namespace

void wait_for_writers(Connection& connection, const std::string& table) {
  keep_trying(
      200ms, [&] { return connection.try_locking("BEGIN; LOCK TABLE " + table + " IN SHARE MODE; COMMIT"); });
}

void purge_table(Connection& connection, const std::string& table) {
  const auto file = [&] { return connection.start("SELECT pg_relation_filenode('" + table + "')"); };
  wait_for_older_transactions(connection);
  const std::int64_t before = file();
  keep_trying(200ms, [&] { return connection.try_locking("VACUUM FULL " + table); });
  // To any other role, PostgreSQL only gives a warning.
  if (file() == before) throw Error("purge_needs_owner", {{"table", table}});
}

}  // namespace cerca::store::postgres
