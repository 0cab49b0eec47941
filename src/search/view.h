#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "cerca/price.h"
#include "config/config.h"
#include "feedback/records.h"
#include "forest/forest.h"
#include "index/index.h"
#include "search/model_inputs.h"
#include "words/lexicon.h"

// One request, from text to page. Nothing here does I/O or reads the clock.
namespace cerca::search {

// What finds trades by typed words.
struct Lexicons {
  std::shared_ptr<const words::Lexicon> catalog;
  words::Lexicon uncatalogued;  // The trades in the index that the catalog lacks.
};

// What follows from a configuration and the trades on offer. It is worked out when first needed, by whichever
// thread needs it, and serves every view until one of those two changes.
class ViewCache {
 public:
  const Lexicons& lexicons(const config::Config& config, const index::Index& index);

  std::optional<ReferencePrice> find_price(index::Id trade, std::uint64_t stamp);
  void keep_price(index::Id trade, std::uint64_t stamp, const ReferencePrice& price);

 private:
  std::once_flag lexicons_built_;
  std::atomic<bool> has_lexicons_ = false;
  std::optional<Lexicons> lexicons_;
  std::mutex prices_mutex_;
  std::unordered_map<index::Id, std::pair<std::uint64_t, ReferencePrice>> prices_;
};

struct LoadedModel {
  std::int64_t id = 0;
  std::unique_ptr<const forest::Scorer> scorer;  // Null if this program cannot run it.
  ModelInputs inputs;
};

using ModelPtr = std::shared_ptr<const LoadedModel>;

// A trade's marketplace-wide mean price, as of one of its price stamps.
struct MeanPrice {
  std::uint64_t stamp = 0;
  double mean = 0;
};

// One way of ranking the marketplace, at one moment.
struct View {
  config::ConfigPtr config;
  index::Index index;
  std::shared_ptr<ViewCache> cache = std::make_shared<ViewCache>();
  index::CopyOnWrite<std::vector<MeanPrice>> mean_prices;  // By trade. They may lag the index.
  ModelPtr model;                                          // Null: the formula alone.
  std::vector<ModelPtr> other_models;                      // Those that a cursor may still name.

  feedback::Records records;

  const Lexicons& lexicons() const { return cache->lexicons(*config, index); }
  // Null unless the search is vouched for, and its user has done something.
  const feedback::UserHistory* history_for(const SearchRequest& request) const {
    return request.is_vouched ? records.history_of(request.user_id) : nullptr;
  }
};

// Whether learning.holdout keeps the user on the formula. As the share grows, those who were held out still
// are.
bool is_held_out(const config::Config& config, const SearchRequest& request);

}  // namespace cerca::search
