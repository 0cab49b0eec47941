#include "store/postgres.h"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <pqxx/pqxx>
#include <ranges>

#include "cerca/error.h"
#include "store/location.h"
#include "store/postgres_watchdog.h"
#include "text/failure.h"

namespace cerca::store::postgres {
namespace {

Message first_line_of(const pqxx::failure& failure) {
  const std::string_view words = failure.what();
  return text::untranslated(words.substr(0, words.find('\n')));
}

[[noreturn]] void fail(const std::string& url, const Message& cause) {
  throw Error("store_unusable", {{"store", without_passwords(url)}, {"cause", cause}});
}

void append(pqxx::params& params, std::int64_t number) { params.append(number); }

void append(pqxx::params& params, std::string_view bytes) {
  // A null pointer would be NULL.
  params.append(pqxx::binary_cast(bytes.empty() ? std::string_view("") : bytes));
}

void append(pqxx::params& params, std::span<const std::int64_t> numbers) {
  params.append(std::vector(std::from_range, numbers));
}

void append(pqxx::params& params, std::span<const std::string_view> texts) {
  std::vector<pqxx::bytes_view> all;
  for (const std::string_view& bytes : texts) all.push_back(pqxx::binary_cast(bytes));
  params.append(all);
}

}  // namespace

std::int64_t Row::integer(std::size_t column) const {
  std::int64_t value = 0;
  std::from_chars(fields_[column].begin(), fields_[column].end(), value);
  return value;
}

std::string_view Row::bytes(std::size_t column, std::string& buffer) const {
  const auto decoded = pqxx::from_string<pqxx::bytes>(fields_[column]);
  return buffer.assign(reinterpret_cast<const char*>(decoded.data()), decoded.size());
}

struct Connection::Link {
  pqxx::connection connection;
  bool is_listening = false;
};

Connection::Connection(std::string url) : url_(std::move(url)) {
  // libpq would take part of the password for a host's name, look it up and quote it.
  if (!is_plain_url(url_)) fail(url_, Message("check_url"));
  watchdog_ = Watchdog::of(url_);
}

Connection::~Connection() = default;

void Connection::close() noexcept { link_.reset(); }

void Connection::refuse_if_silent() {
  if (!watchdog_->is_database_silent()) return;
  close();
  fail(url_, Message("database_silent"));
}

auto Connection::guarded(const auto& action) {
  refuse_if_silent();
  if (!link_) fail(url_, Message("connection_lost"));
  try {
    const Watchdog::Wait wait(*watchdog_, link_->connection.sock());
    return action(link_->connection);
  } catch (const pqxx::failure& failure) {
    was_cut_ = !link_->connection.is_open();
    waited_too_long_ = failure.sqlstate() == "55P03";
    close();
    refuse_if_silent();
    fail(url_, first_line_of(failure));
  }
}

void Connection::connect() {
  // So that a database that has gone silent is given up in seconds, not the system's minutes.
  std::map<std::string, std::string> defaults{{"connect_timeout", "5"},
                                              {"tcp_user_timeout", "15000"},
                                              {"keepalives_idle", "5"},
                                              {"keepalives_interval", "5"},
                                              {"application_name", "cerca"}};
  std::erase_if(defaults, [&](const auto& setting) { return url_.contains(setting.first + "="); });
  refuse_if_silent();
  try {
    const Watchdog::Wait wait(*watchdog_);
    link_ = std::make_unique<Link>(pqxx::connection(url_, defaults));
  } catch (const pqxx::failure& failure) {
    const std::string_view cause = failure.what();
    // Of a URL that it cannot read, libpq quotes the whole.
    const bool was_understood = cause.contains("connection to server") || cause.contains("host name");
    fail(url_, was_understood ? first_line_of(failure) : Message("check_url"));
  }
}

std::int64_t Connection::start(const std::string& sql, Values values, const RowVisitor& visit) {
  if (link_) {
    try {
      return query(sql, values, visit);
    } catch (const Error&) {
      if (link_ || !was_cut_) throw;
    }
  }
  connect();
  return query(sql, values, visit);
}

std::int64_t Connection::query(const std::string& sql, Values values, const RowVisitor& visit) {
  const pqxx::result result = guarded([&](pqxx::connection& connection) {
    pqxx::params params(connection);
    for (const Value& value : values) std::visit([&](const auto& each) { append(params, each); }, value);
    pqxx::nontransaction statements(connection);
    return values.size() == 0 ? statements.exec(sql) : statements.exec(sql, params);
  });
  std::vector<std::string_view> fields;
  for (const auto& row : result) {
    fields.clear();
    for (const auto& field : row) fields.push_back(field.view());
    if (!visit) return Row(fields).integer(0);
    visit(Row(fields));
  }
  return 0;
}

bool Connection::try_locking(const std::string& sql) {
  // Past the second after which autovacuum gives way.
  start("SET lock_timeout = '1500ms'");
  try {
    waited_too_long_ = false;
    query(sql);
  } catch (const Error&) {
    if (!waited_too_long_) throw;
    return false;
  }
  query("RESET lock_timeout");
  return true;
}

void Connection::stream(const std::string& sql, const RowVisitor& visit) {
  try {
    guarded([&](pqxx::connection& connection) {
      pqxx::nontransaction statements(connection);
      for (const auto& [a, b, c, d] :
           statements.stream<std::string_view, std::string_view, std::string_view, std::string_view>(sql))
        visit(Row(std::array{a, b, c, d}));
    });
  } catch (...) {
    // The rest of the rows are still coming.
    close();
    throw;
  }
}

bool Connection::hears(const std::string& channel) {
  if (!link_) connect();
  return guarded([&](pqxx::connection& connection) {
    if (!std::exchange(link_->is_listening, true)) connection.listen(channel, [](pqxx::notification) {});
    return connection.await_notification(0, 100'000) > 0;
  });
}

}  // namespace cerca::store::postgres
