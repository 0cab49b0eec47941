#include <thread>

#include "cerca/error.h"
#include "store/postgres.h"
#include "store/postgres_store.h"

namespace cerca::store {
namespace {

using namespace std::chrono_literals;

class PostgresMigrationLock final : public MigrationLock {
 public:
  // The lock is a transaction's, since a pooler may give each transaction another session.
  explicit PostgresMigrationLock(const std::string& url) : url_(url), holder_(url) {
    holder_.start(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = 0; "
        "SELECT pg_advisory_xact_lock(hashtext('cerca migration ' || current_schema()))");
  }

  // A process that is only starting, and will then wait for this lock, may be caught once.
  bool is_open_elsewhere() override { return someone_reads() && someone_reads() && someone_reads(); }

 private:
  // PostgreSQL does not say which store a session uses. But every server looks at cerca_store 20 times a
  // second, so one that is running soon queues behind a lock on it. Its searches do not wait.
  bool someone_reads() const {
    postgres::Connection probe(url_);
    probe.start("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '400ms'");
    try {
      probe.query("LOCK TABLE cerca_store");
    } catch (const Error&) {
      return true;
    }
    for (int look = 0; look < 20; ++look) {
      std::this_thread::sleep_for(20ms);
      if (probe.query(
              "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'cerca_store'::regclass "
              "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())") > 0) {
        probe.query("ROLLBACK");
        return true;
      }
    }
    return false;
  }

  std::string url_;
  postgres::Connection holder_;
};

}  // namespace

std::unique_ptr<MigrationLock> lock_postgres_for_migration(const std::string& url) {
  return std::make_unique<PostgresMigrationLock>(url);
}

}  // namespace cerca::store
