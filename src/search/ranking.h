#pragma once

#include "search/cursor.h"
#include "search/features.h"

namespace cerca::search {

// One view's answer to one request, in the order served.
class Ranking {
 public:
  // Holds at least the best `depth` providers that the cursor, if any, has not shown. `is_pinned` says
  // whether the cursor's radius, weights and model are this view's.
  Ranking(const View& view, const SearchRequest& request, Time now, std::size_t depth,
          const Cursor* cursor = nullptr, bool is_pinned = false);

  const FeatureContext& feature_context() const;
  void describe(const index::Hit& hit, bool explain, SearchResult& result) const;

  // A newcomer for the exploration slot, by a Thompson draw; never one of `shown`.
  std::optional<index::Hit> draw_newcomer(std::uint64_t seed,
                                          std::span<const index::IndexedProvider* const> shown) const;

  const View& view;
  const SearchRequest& request;
  Plan plan;
  index::Hits hits;
  std::int64_t model = 0;  // The one that set the order.
  bool model_failed = false;

 private:
  void retrieve(Time now, double radius_km, std::size_t depth, const Signals* weights);
  void widen(Time now, std::size_t depth);
  void rerank(const LoadedModel& by);

  mutable std::optional<FeatureContext> feature_context_;
};

}  // namespace cerca::search
