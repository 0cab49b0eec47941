#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <filesystem>

#include "cerca/engine.h"

namespace cerca::test {

using namespace std::chrono_literals;
using Ids = std::vector<std::string>;

inline constexpr Place kUser{3.4516, -76.5320};
inline constexpr Time kNow = std::chrono::sys_days(2026y / 12 / 1) + 15h;  // A Tuesday, 10:00 in Bogotá.

Place north_of(Place place, double km);
Provider plumber(std::string id, Place place = kUser);
ProviderSource source_of(std::vector<Provider> providers);
Ids ids_of(const SearchResponse& response);
std::vector<Provider> all_providers(const Engine& engine);

// The message of the Error that `action` throws, or "" if it throws none.
std::string error_of(const std::function<void()>& action);
#define EXPECT_REFUSED(statement, words) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, error_of([&] { statement; }))

// The tests of stores run twice, the second time with CERCA_TEST_POSTGRES naming a server.
bool is_on_postgres();
#define SQLITE_ONLY() \
  if (is_on_postgres()) GTEST_SKIP() << "this is about SQLite's files"

class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  std::string operator/(const std::string& name) const { return path_ / name; }
  // The store of this name: a file here, or a schema on the tests' PostgreSQL.
  std::string store(const std::string& name = "db") const;

 private:
  std::filesystem::path path_;
};

// An empty marketplace, with a clock that the test moves.
class Marketplace : public testing::Test {
 protected:
  OpenOptions options() {
    return {.create = true, .clock = [this] { return clock.load(); }};
  }
  Outcome put(const Provider& provider) { return engine.write(Put{as_update(provider)}); }
  void configure(std::string json) { engine.configure({std::move(json)}); }
  void advance(std::chrono::milliseconds time) { clock = clock.load() + time; }
  Ids found(const SearchRequest& request) { return ids_of(engine.search(request)); }

  std::atomic<Time> clock = kNow;
  Engine engine = Engine::open(is_on_postgres() ? TempFolder().store() : ":memory:", options());
};

}  // namespace cerca::test
