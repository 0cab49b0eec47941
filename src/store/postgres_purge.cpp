#include "store/postgres_purge.h"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "cerca/error.h"

namespace cerca::store::postgres {
namespace {

using namespace std::chrono_literals;

// PostgreSQL keeps the rows that any of them could still see.
void wait_for_older_transactions(Connection& connection) {
  const std::string any_is_older = fmt::format(
      "SELECT (pg_snapshot_xmin(pg_current_snapshot()) < '{0}'::xid8 OR EXISTS (SELECT FROM pg_stat_activity "
      "WHERE coalesce(datname = current_database(), true) AND usesysid IS NOT NULL "
      "AND age(backend_xmin) > age('{0}'::xid8::xid)))::integer",
      connection.start("SELECT pg_snapshot_xmax(pg_current_snapshot())"));
  const auto give_up_at = std::chrono::steady_clock::now() + 60s;
  while (connection.start(any_is_older) != 0) {
    if (std::chrono::steady_clock::now() > give_up_at) throw Error("purge_waits_for_transaction");
    std::this_thread::sleep_for(20ms);
  }
}

}  // namespace

void purge_table(Connection& connection, const std::string& table) {
  const auto file = [&] { return connection.start("SELECT pg_relation_filenode('" + table + "')"); };
  wait_for_older_transactions(connection);
  const std::int64_t before = file();
  connection.start("VACUUM FULL " + table);
  // To any other role, PostgreSQL only gives a warning.
  if (file() == before) throw Error("purge_needs_owner", {{"table", table}});
}

}  // namespace cerca::store::postgres
