// The store, the change feed, failures and threads.
#include <fmt/format.h>

#include <fstream>
#include <latch>
#include <map>
#include <random>
#include <ranges>
#include <thread>

#include "cerca/files.h"
#include "engine/core.h"
#include "store/location.h"
#include "store/sqlite.h"
#include "support.h"
#include "twin.h"

namespace cerca::test {
namespace {

using store::Kind;

TEST(Store, TheFeedHasEachKeysLastWriteInOrder) {
  const TempFolder folder;
  const auto backend = store::open(folder.store(), true);
  const auto writer = backend->connect();
  const auto reader = backend->connect();
  const auto write = [&](std::string_view key, std::string_view body, bool commit = true) {
    store::Transaction transaction(*writer, store::Access::write);
    writer->put(Kind::key, key, body);
    if (commit) transaction.commit();
  };
  write("b", "1");
  write("a", "2");
  write("c", "3");
  write("b", "4");
  write("c", "");
  write("never", "5", false);
  const store::Transaction reading(*reader, store::Access::read);
  EXPECT_EQ(reader->last_seq(), 5);
  write("later", "6");
  std::string seen;
  const auto note = [&](const store::Record& record) {
    seen += fmt::format("{}={} ", record.key, record.body);
  };
  reader->scan_since(2, store::kEveryKind, note);
  reader->scan_kind(Kind::key, note);
  EXPECT_EQ(seen, "b=4 c= a=2 b=4 ");
  EXPECT_EQ(reader->get(Kind::rating, "a"), "");
}

TEST(Store, ALongTransactionReadsItsOwnWritesAndAllThatWasThere) {
  const TempFolder folder;
  const auto backend = store::open(folder.store(), true);
  const auto store = backend->connect();
  std::map<std::string, std::string> expected;
  std::mt19937 random(1);
  for (const bool commits : {true, false, true}) {
    auto changed = expected;
    store::Transaction writing(*store, store::Access::write);
    for (int i = 0; i < 8000; ++i) {
      const std::string key = std::string("\0\\\t\"", 4) + std::to_string(random() % 9000);
      ASSERT_EQ(store->get(Kind::provider, key), changed[key]);
      store->put(Kind::provider, key, changed[key] = std::string(random() % 4, static_cast<char>(random())));
    }
    if (!commits) continue;
    writing.commit();
    expected = changed;
  }
  std::map<std::string, std::string> found;
  const store::Transaction reading(*store, store::Access::read);
  store->scan_since(0, store::kEveryKind,
                    [&](const store::Record& record) { found[std::string(record.key)] = record.body; });
  EXPECT_EQ(found, expected);
}

TEST(Store, AtTheLogsCapNeitherKindPushesOutTheOther) {
  using enum store::LogKind;
  for (const auto& [flood, kept] : {std::pair{searches, events}, {events, searches}}) {
    const TempFolder folder;
    const auto backend = store::open(folder.store(), true);
    const auto log = backend->connect_log(true);
    for (int i = 0; i < 100; ++i)
      log->append({i < 5 ? kept : flood, kNow, kNow + i * 1s, std::string(10, 'x')});
    EXPECT_TRUE(log->evict(kNow, 200));
    EXPECT_EQ(log->size_bytes(), 200);
    int left = 0;
    log->scan(kept, kNow, [&](const store::LogBatch&) { ++left; });
    EXPECT_EQ(left, 5);
    EXPECT_FALSE(log->evict(kNow + 98s, 200));
    EXPECT_EQ(log->size_bytes(), 20);
  }
}

TEST(Store, AtTheLogsCapTheUnvouchedGoFirstAndHiresOutlastClicks) {
  using enum store::LogKind;
  using enum store::Worth;
  const TempFolder folder;
  const auto backend = store::open(folder.store(), true);
  const auto log = backend->connect_log(true);
  int appended = 0;
  const auto append = [&](int batches, store::LogKind kind, store::Worth worth) {
    for (; batches > 0; --batches)
      log->append({kind, kNow, kNow + ++appended * 1s, std::string(10, 'x'), kStoreFormat, worth});
    log->evict(kNow, 200);
  };
  const auto left = [&](store::LogKind kind, store::Worth worth) {
    int count = 0;
    log->scan(kind, kNow, [&](const store::LogBatch& batch) { count += batch.worth == worth ? 1 : 0; });
    return count;
  };
  append(4, events, hire);
  append(15, searches, usual);
  append(50, searches, unvouched);
  append(50, events, unvouched);
  EXPECT_EQ(std::pair(left(events, hire), left(searches, usual)), std::pair(4, 15));
  append(50, events, usual);
  EXPECT_EQ(std::pair(left(events, hire), left(events, usual)), std::pair(4, 1));
}

TEST(Store, WhatIsNotAStoreOfThisVersionIsRefusedUntouched) {
  SQLITE_ONLY();
  const TempFolder folder;
  EXPECT_REFUSED(Engine::open(folder / "missing"), "there is no store at");
  EXPECT_TRUE(std::filesystem::is_empty(folder / ""));

  std::ofstream(folder / "text") << std::string(5000, 'x');
  std::ofstream(folder / "foreign").close();
  store::sqlite::Database(folder / "foreign", "").execute("CREATE TABLE t (x)");
  Engine::open(folder / "newer", {.create = true});
  store::sqlite::Database(folder / "newer", "").execute("PRAGMA user_version = 3");
  for (const auto& [name, cause] : {std::pair{"text", "not a cerca store"},
                                    {"foreign", "not a cerca store"},
                                    {"newer", "from a newer cerca"}}) {
    const std::string before = files::read_file(folder / name);
    EXPECT_REFUSED(Engine::open(folder / name, {.create = true}), cause);
    EXPECT_EQ(files::read_file(folder / name), before);
  }
}

// Fails one call in a while, before or after it has had its effect.
class FlakyStore : public store::Store {
 public:
  FlakyStore(std::unique_ptr<Store> real, std::atomic<bool>& armed, unsigned seed)
      : real_(std::move(real)), armed_(armed), random_(seed) {}

  void begin(store::Access access) override {
    maybe_fail();
    real_->begin(access);
  }
  void commit() override {
    maybe_fail();
    real_->commit();
    maybe_fail();
  }
  void rollback() noexcept override { real_->rollback(); }
  std::string_view get(Kind kind, std::string_view key) override {
    maybe_fail();
    return real_->get(kind, key);
  }
  void put(Kind kind, std::string_view key, std::string_view body) override {
    maybe_fail();
    real_->put(kind, key, body);
  }
  store::Seq last_seq() override { return real_->last_seq(); }
  std::int64_t count_since(store::Seq seq, Kind kind) override { return real_->count_since(seq, kind); }
  void scan_since(store::Seq seq, store::KindSet kinds, const store::Visitor& visit) override {
    real_->scan_since(seq, kinds, [&](const store::Record& record) {
      if (seq > 0 || record.seq % 50 == 0) maybe_fail();
      visit(record);
    });
  }
  void scan_page(Kind kind, std::string_view first_key, std::size_t count,
                 const store::Visitor& visit) override {
    real_->scan_page(kind, first_key, count, visit);
  }
  void raise_format() override { real_->raise_format(); }

 private:
  void maybe_fail() {
    if (armed_ && random_() % 25 == 0) throw Error(Error::Kind::unavailable, "injected");
  }

  std::unique_ptr<Store> real_;
  std::atomic<bool>& armed_;
  std::mt19937 random_;
};

struct FlakyBackend : store::Backend {
  FlakyBackend(const std::string& path, std::atomic<bool>& is_armed)
      : real(store::open(path, true)), armed(is_armed) {}
  int format() const override { return real->format(); }
  bool is_read_only() override { return real->is_read_only(); }
  std::unique_ptr<store::Store> connect() override {
    return std::make_unique<FlakyStore>(real->connect(), armed, ++connections);
  }

  std::unique_ptr<store::Log> connect_log(bool create) override { return real->connect_log(create); }

  std::unique_ptr<Backend> real;
  std::atomic<bool>& armed;
  std::atomic<unsigned> connections = 0;
};

void expect_same_searches(const Engine& live, const Engine& reopened, RandomWorld& world) {
  for (int i = 0; i < 30; ++i) {
    const SearchRequest request = world.request();
    const auto expected = reopened.search(request).results;
    const auto results = live.search(request).results;
    ASSERT_EQ(results.size(), expected.size());
    for (std::size_t at = 0; at < results.size(); ++at)
      ASSERT_EQ(std::tie(results[at].id, results[at].score), std::tie(expected[at].id, expected[at].score));
  }
}

TEST(Durability, AfterStorageFailuresMemoryAndDiskAgreeAndRetriesCountOnce) {
  const TempFolder folder;
  std::atomic<bool> armed = false;
  Engine engine = engine::Core::open(std::make_unique<FlakyBackend>(folder.store(), armed), {});
  engine.search({kUser});
  armed = true;
  int failures = 0;
  const auto insist = [&](const std::function<void()>& write) {
    for (std::string error; !(error = error_of(write)).empty(); ++failures) ASSERT_EQ(error, "injected");
  };
  RandomWorld world(3);
  Providers expected;
  for (int i = 0; i < 400; ++i) {
    const std::string id = std::to_string(world.below(60));
    if (i % 100 == 50) {
      insist([&, patch = world.config_patch()] { engine.configure({patch}); });
    } else if (!expected.contains(id) || i % 3 == 0) {
      expected[id] = world.provider(id);
      insist([&] { engine.write(Put{as_update(expected[id])}); });
    } else if (i % 3 == 1) {
      ++expected[id].stars[3];
      insist([&] { engine.write(Rating{std::to_string(i), id, 4}); });
    } else {
      expected.erase(id);
      insist([&] { engine.write(Delete{id}); });
    }
  }
  armed = false;
  EXPECT_GT(failures, 50);
  const Engine reopened = Engine::open(folder.store());
  EXPECT_EQ(all_providers(reopened), std::vector(std::from_range, expected | std::views::values));
  expect_same_searches(engine, reopened, world);
}

TEST(Concurrency, WritersSeeTheirOwnWritesWhileReadersSearchAndIndexesAreSwapped) {
  const TempFolder folder;
  Engine engine = Engine::open(folder.store(), {.create = true});
  RandomWorld world(5);
  engine.import([&, made = 0]() mutable {
    return ++made <= 500 ? std::optional(as_update(world.provider(std::to_string(made)))) : std::nullopt;
  });
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      for (RandomWorld own(5); !stop.stop_requested();) {
        engine.search(own.request());
        engine.search({.near = kUser, .text = "plomero", .facets = true});
        engine.price({"a", "s1"});
      }
    });
    std::vector<std::jthread> writers;
    writers.emplace_back([&] {
      for (int i = 0; i < 12; ++i)
        engine.configure({fmt::format(R"({{"reputation": {{"prior_weight": {}}}}})", 3 + i)});
    });
    for (const std::string id : {"w1", "w2", "w3"}) {
      writers.emplace_back([&, id] {
        engine.write(Put{as_update({.id = id, .place = kUser, .listings = {{id}}})});
        for (int count = 1; count <= 80; ++count) {
          engine.write(Rating{id + "-" + std::to_string(count), id, 5});
          ASSERT_EQ(engine.search({kUser, id}).results.at(0).rating_count, count);
        }
      });
    }
  }
  expect_same_searches(engine, Engine::open(folder.store()), world);
}

TEST(Concurrency, WritesPastTheQueuesLimitAreRefusedAtOnce) {
  std::latch is_busy(1);
  std::latch may_go_on(1);
  std::atomic<int> refused = 0;
  Engine engine = Engine::open(":memory:");
  const std::jthread importer([&] {
    engine.import([&] {
      is_busy.count_down();
      may_go_on.wait();
      return std::nullopt;
    });
  });
  is_busy.wait();
  for (int i = 0; i < 20'005; ++i) {
    engine.write(Delete{"p", 1}, [&](const std::expected<Outcome, Error>& outcome) {
      if (!outcome && std::string_view(outcome.error().what()).contains("20,000")) ++refused;
    });
  }
  EXPECT_EQ(refused, 5);
  may_go_on.count_down();
}

TEST(Durability, ABackupOpensWholeAndNeverOverwrites) {
  const TempFolder folder;
  Engine engine = Engine::open(folder.store(), {.create = true});
  engine.import(source_of({plumber("p"), plumber("gone")}));
  engine.write(Rating{"r", "p", 4});
  engine.write(Delete{"gone", 7});
  engine.configure({R"({"radius_km": 2})"});
  engine.backup(folder.store("copy"));
  EXPECT_REFUSED(engine.backup(folder.store()), "never overwrites");

  Engine copy = Engine::open(folder.store("copy"));
  EXPECT_EQ(all_providers(copy), all_providers(engine));
  EXPECT_EQ(copy.config().json, engine.config().json);
  EXPECT_EQ(copy.write(Rating{"r", "p", 4}), Outcome::unchanged);
  EXPECT_EQ(copy.write(Delete{"gone", 6}), Outcome::stale);
}

}  // namespace
}  // namespace cerca::test
