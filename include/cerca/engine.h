#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/error.h"
#include "cerca/price.h"
#include "cerca/provider.h"
#include "cerca/search.h"
#include "cerca/settings.h"
#include "cerca/store.h"
#include "cerca/write.h"

namespace cerca {

namespace engine {
class Core;
}

namespace forest {
class Scorer;
}

struct OpenOptions {
  bool create = false;  // Make the store if it is missing.
  // Build the index while opening. Otherwise the first search does, so a program that only writes has none.
  bool load_index = true;
  // Some callers must not learn where providers live. With privacy.places at "auto", places are then coarse.
  bool untrusted_callers = false;
  // Move the priors and age the log even while nothing is written, as a server does.
  bool maintain = false;
  bool log = false;                              // Keep the searches served, to learn from. A server does.
  std::function<Time()> clock;                   // The system's, when empty.
  std::function<void(const Error&)> on_trouble;  // Told of failures and warnings in the background.
  // Runs the models that need ONNX Runtime: pass cerca::onnx_runtime(), from learning.h, to link it in.
  std::function<std::unique_ptr<forest::Scorer>(std::string_view onnx)> onnx_runtime;
  // If the store has an older format, bring it to this one. Otherwise it is left as it is, and takes no
  // write.
  bool migrate = true;
  std::function<void(const MigrationProgress&)> on_migration;
  // The process ends soon after the engine does, so leave the index's memory to the system, which is quicker.
  bool exits_after_closing = false;
  // Keep providers' and users' records in step with events. Otherwise only `update_records` moves them.
  bool updates_records = true;
};

struct ProviderListRequest {
  std::string filter;  // As a search's. A provider is listed if any of its listings passes.
  std::string cursor;  // An earlier page's next_cursor.
  int limit = 100;
  std::string
      text;  // Words of a provider's name or other texts, or of its trade. The last may be unfinished.
};

struct ProviderPage {
  std::vector<Provider> providers;
  std::string next_cursor;  // Empty on the last page.
};

// A marketplace: a durable store, and an index of it in memory that follows every writer, in any process.
// Any thread may call anything. Searches never wait for writes. A write that has returned is on disk, and the
// next search sees it. Failures are thrown as cerca::Error. The headers beside this one have the rest, by
// subject, as functions that take an Engine.
class Engine {
 public:
  // `db` is a file's path, a postgres:// URL or ":memory:".
  static Engine open(const std::string& db, OpenOptions options = {});

  // Whether opening it made the store.
  bool is_new() const;
  // By OpenOptions::clock.
  Time now() const;
  // Builds the index now, if OpenOptions::load_index put that off.
  void load_index() const;

  SearchResponse search(const SearchRequest& request) const;
  // The same answer, unlogged, for a program that searches only once. Where it can, it indexes only the
  // categories that the request can match.
  SearchResponse search_once(const SearchRequest& request) const;
  // Trades that someone serves nearby: those that the prefix begins or, with none, those most sought there.
  std::vector<Suggestion> suggest(const SuggestRequest& request) const;
  // Providers whose names have all of the prefix's words. They show only what is public.
  std::vector<SearchResult> suggest_providers(const SuggestRequest& request) const;
  Diagnosis diagnose(std::string_view provider_id, const SearchRequest& request) const;
  ReferencePrice price(const PriceRequest& request) const;

  std::optional<Provider> provider(std::string_view id) const;
  // In order of id, the inactive too.
  ProviderPage list_providers(const ProviderListRequest& request) const;
  // In order of id, all as they were at one moment.
  void for_each_provider(const std::function<void(const Provider&)>& visit) const;

  Outcome write(Write change);
  // Returns at once. `done` is called from the engine's own thread, and must not wait or throw.
  using WriteCallback = std::function<void(std::expected<Outcome, Error>)>;
  void write(Write change, WriteCallback done);
  // Returns when every earlier write's `done` has been called.
  void wait_for_writes() noexcept;
  // All or nothing.
  ImportSummary import(const ProviderSource& source, const ImportOptions& options = {});

  // Adds events to the log, all or none. They join their searches when the log is read. If any is a contact
  // or a hire, it returns once they are on disk; clicks alone are only queued.
  void record(std::span<const Event> events);
  // Returns at once, or throws. `done` is then called as that would return, perhaps from the log's own
  // thread, and must not wait or throw. With no `done`, all are only queued.
  using RecordCallback = std::function<void(std::expected<void, Error>)>;
  void record(std::span<const Event> events, RecordCallback done);
  // Removes the user's searches and events from the log, their id from ratings, and all that was learned of
  // them. Returns how many searches, events and ratings were theirs.
  std::size_t erase_user(const std::string& user_id);

  // The current version, unless another is named.
  ConfigVersion config(std::optional<std::int64_t> version = {}) const;
  ConfigVersion configure(const ConfigChange& change);
  // The latest 200 versions, newest first, each with only what it changed, as a merge patch.
  std::vector<ConfigVersion> config_history() const;
  PriorsReport priors() const;

  std::vector<Neighborhood> neighborhoods() const;
  void set_neighborhoods(const std::vector<Neighborhood>& neighborhoods);

  // Copies the whole store, as it is at one moment, to a new one.
  void backup(const std::string& db) const;

 private:
  friend engine::Core;
  explicit Engine(std::shared_ptr<engine::Core> core) : core_(std::move(core)) {}

  std::shared_ptr<engine::Core> core_;
};

}  // namespace cerca
