#pragma once

#include "search/cursor.h"
#include "search/features.h"

namespace cerca::search {

// One view's answer to one request, in the order served.
class Ranking {
 public:
  // Holds at least the best `depth` providers that the cursor, if any, has not shown. `is_pinned` says
  // whether the cursor's radius, weights, model and choices are this view's.
  Ranking(const View& view, const SearchRequest& asked, Time now, std::size_t depth,
          const Cursor* cursor = nullptr, bool is_pinned = false,
          Interpretation::As as = Interpretation::As::search);

  const FeatureContext& feature_context() const;
  void describe(const index::Hit& hit, bool explain, SearchResult& result) const;

  // A newcomer for the exploration slot, by a Thompson draw; never one of `shown`.
  std::optional<index::Hit> draw_newcomer(std::uint64_t seed,
                                          std::span<const index::IndexedProvider* const> shown) const;

  const View& view;
  const std::unique_ptr<Interpretation> interpretation;  // Null if there are no words.
  const SearchRequest& request;                          // With what its words say.
  const feedback::UserHistory* const history;  // Null if the user has none that this search may use.
  Plan plan;
  index::Hits hits;
  std::vector<index::Hit> lifted;  // Those that were put before the plan's own results, or among them.
  std::int64_t model = 0;          // The one that set the order.
  bool model_failed = false;

 private:
  struct Retrieval {
    Time now;
    std::size_t depth;  // Before any that a model needs.
    const Cursor* pinned;
  };

  const LoadedModel* model_to_use(const Retrieval& retrieval) const;
  std::size_t depth_of(const Retrieval& retrieval) const;
  void find(const Retrieval& retrieval);
  void retrieve(const Retrieval& retrieval, double radius_km);
  void widen(const Retrieval& retrieval);
  std::size_t add_favourites(std::size_t window);
  void rerank(const LoadedModel& by);

  // These are in ranking_by_words.cpp.
  void find_by_words(const Retrieval& retrieval);
  bool find_with_most_intents(const Retrieval& retrieval, bool leaves_words_out);
  bool find_with(const Retrieval& retrieval, WordChoices choices);
  bool is_name_only_farther(std::span<const Plan> plans, std::span<const index::Hit> found) const;
  void find_lifted();
  void find_of_rare_trade();
  void put_lifted_first();

  mutable std::optional<FeatureContext> feature_context_;
  bool hides_model_scores_ = false;
};

}  // namespace cerca::search
