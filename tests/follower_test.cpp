// What searches and keys see while a new index is being built.
#include <future>
#include <thread>

#include "cerca/keys.h"
#include "cerca/marketplace.h"
#include "engine/core.h"
#include "store/location.h"
#include "support.h"

namespace cerca::test {
namespace {

// While it is shut, no new connection opens, and so no index is built in the background.
struct GatedBackend : store::Backend {
  GatedBackend(const std::string& path, std::atomic<bool>& gate)
      : real(store::open(path, true)), is_shut(gate) {}
  int format() const override { return real->format(); }
  bool is_read_only() override { return false; }
  std::unique_ptr<store::Log> connect_log(bool create) override { return real->connect_log(create); }
  std::unique_ptr<store::Store> connect() override {
    is_shut.wait(true);
    return real->connect();
  }

  std::unique_ptr<Backend> real;
  std::atomic<bool>& is_shut;
};

// `other` stands for another process, such as the command line.
class Following : public testing::Test {
 protected:
  Following() {
    other.write(Put{as_update(plumber("p", north_of(kUser, 1)))});

    EXPECT_TRUE(soon([&] { return status_of(server).providers == 1; }));
    is_shut = true;
  }
  ~Following() override { let_it_build(); }

  void let_it_build() {
    is_shut = false;
    is_shut.notify_all();
  }

  static bool soon(const std::function<bool()>& is_so) {
    for (int i = 0; i < 3000 && !is_so(); ++i) std::this_thread::sleep_for(10ms);
    return is_so();
  }

  TempFolder folder;
  std::atomic<bool> is_shut = false;
  Engine other = Engine::open(folder.store(), {.create = true, .load_index = false});
  Engine server = engine::Core::open(std::make_unique<GatedBackend>(folder.store(), is_shut), {});
};

TEST_F(Following, ARevokedKeyEndsAndWritesAndOtherSettingsShowBeforeTheIndexIsReady) {
  const NewKey admin = create_key(other, Role::admin, "");
  ASSERT_TRUE(soon([&] { return keys_in_force(server)->size() == 1; }));
  other.configure({R"({"reputation": {"prior_mean": 2}, "radius_km": 2})"});
  revoke_key(other, admin.key.id());
  other.write(Put{as_update(plumber("new"))});
  ASSERT_TRUE(soon([&] { return server.search({kUser}).results.size() == 2; }));
  EXPECT_TRUE(keys_in_force(server)->empty());
  EXPECT_EQ(server.search({kUser}).radius_km, 2);
  EXPECT_NE(status_of(server).priors.mean, 2);

  let_it_build();
  EXPECT_TRUE(soon([&] { return status_of(server).priors.mean == 2; }));
}

TEST_F(Following, ASearchKeyWaitsUntilExactPlacesAreHidden) {
  create_key(other, Role::search, "");
  ASSERT_TRUE(soon([&] { return keys_in_force(server)->size() == 1; }));
  EXPECT_TRUE(keys_in_force(server)->front().is_waiting);
  EXPECT_FALSE(status_of(server).has_coarse_places);

  let_it_build();
  ASSERT_TRUE(soon([&] { return !keys_in_force(server)->front().is_waiting; }));
  EXPECT_TRUE(status_of(server).has_coarse_places);
}

TEST_F(Following, AnImportTooLongToReplayLeavesTheOldIndexServingAndKeysCurrent) {
  std::vector<Provider> many;
  many.reserve(1500);
  for (int i = 0; i < 1500; ++i) many.push_back(plumber(std::to_string(i)));
  other.import(source_of(many));
  create_key(other, Role::admin, "");
  ASSERT_TRUE(soon([&] { return keys_in_force(server)->size() == 1; }));
  EXPECT_EQ(ids_of(server.search({kUser})), Ids{"p"});

  let_it_build();
  EXPECT_TRUE(soon([&] { return status_of(server).providers == 1501; }));
}

}  // namespace
}  // namespace cerca::test
