#pragma once

#include <fmt/format.h>

#include "index/writer.h"
#include "search/search.h"
#include "support.h"
#include "twin.h"

namespace cerca::test {

// A random marketplace, both in an index and as the twin takes it.
struct World {
  // `finish` is given each new provider.
  World(
      std::uint64_t seed, std::size_t size, std::function<void(Provider&)> finish = [](Provider&) {})
      : random(seed),
        config(config::patched(*config::defaults(), random.config_patch())),
        // Tiny blocks make deep trees, which cross every edge.
        lanes(std::array{2UZ, 3UZ, 5UZ, 16UZ}[seed % 4]),
        ids(size),
        finish_provider(std::move(finish)) {
    for (std::size_t i = 0; i < size * (seed % 3) / 2; ++i) new_provider(std::to_string(i));
    rebuild();
  }

  const Provider& new_provider(const std::string& id) {
    finish_provider(providers[id] = random.provider(id));
    return providers[id];
  }

  void rebuild() {
    writer = index::Writer({.reputation = config->reputation,
                            .priors = config->pinned({3.5, 3}),
                            .cell_resolution = config->cell_resolution,
                            .fields = config->fields,
                            .market = config->market,
                            .words = {config}},
                           nullptr, lanes);
    for (const auto& [id, provider] : providers) writer.load(provider);
    writer.finish_loading();
  }

  void churn(std::size_t writes) {
    for (; writes > 0; --writes) {
      const std::string id = std::to_string(random.below(ids));
      if (random.below(4) == 0) {
        providers.erase(id);
        writer.remove(id);
      } else {
        writer.upsert(new_provider(id));
      }
    }
    writer.commit();
  }

  search::View view() const { return {config, writer.index()}; }

  RandomWorld random;
  config::ConfigPtr config;
  std::size_t lanes;
  index::Writer writer{{}};
  std::size_t ids;
  std::function<void(Provider&)> finish_provider;
  Providers providers;
};

inline SearchResponse run(const search::View& view, const SearchRequest& request) {
  return search::search(view, request, {kNow, "secret"});
}

// Empty if there is none.
inline std::string disagreement(const std::vector<SearchResult>& results, const std::vector<Ranked>& expected,
                                std::size_t limit) {
  if (results.size() != std::min(limit, expected.size()))
    return fmt::format("{} results of {}", results.size(), expected.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const SearchResult& got = results[i];
    const auto& [provider, listing, score, km] = expected[i];
    if (got.id != provider->id || got.price != listing->price || got.subcategory != listing->subcategory ||
        got.listing_id != listing->id || got.title != listing->title || got.unit != listing->unit ||
        std::abs(got.score - score) > 1e-8 || std::abs(got.distance_km - km) > 1e-6) {
      return fmt::format("at {}: {} scores {} at {} km, expected {} {} {}", i, got.id, got.score,
                         got.distance_km, provider->id, score, km);
    }
  }
  return "";
}

}  // namespace cerca::test
