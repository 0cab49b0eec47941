#pragma once

#include <memory>
#include <optional>

#include "geo/neighborhoods.h"
#include "index/provider_table.h"
#include "index/text_index.h"

namespace cerca::index {

// The settings `words` and `catalog` of a configuration. With none, providers' words are not indexed.
struct WordSettings {
  config::ConfigPtr config;

  bool operator==(const WordSettings& other) const {
    return config && other.config ? config->words_digest == other.config->words_digest
                                  : config == other.config;
  }
};

// What an index depends on besides the providers. Changing any of it takes a new index.
struct Settings {
  stats::ReputationModel reputation;
  Priors priors;
  int cell_resolution = 0;
  std::optional<int> coarse_resolution;  // Listings stand at the centre of their cell of this resolution.
  std::shared_ptr<const geo::NeighborhoodMap> neighborhoods;
  std::vector<config::DeclaredField> fields;
  config::Market market;  // By which their values are read. It is left empty if there are none.
  WordSettings words;

  bool operator==(const Settings&) const = default;
};

inline constexpr std::size_t kLanes = 16;

struct Node;

// Each has every listing. The first keeps trades apart. The second, of buckets, mixes them, for searches
// across more trades than a node has lanes.
struct Trees {
  Trees();
  Trees(const Trees&);
  Trees& operator=(const Trees&);
  ~Trees();

  std::size_t lanes = kLanes;  // Tests use fewer, to cross every edge.
  Ref<Node> by_trade;
  Ref<Node> mixed;
};

// The active providers at one moment. It never changes, any thread may read it, and copying it is cheap.
struct Index {
  Settings settings;
  Trees trees;
  Vocabulary vocabulary;
  ProviderTable by_id;
  TextIndex text;
  // By trade. A stamp changes with each write that can move the trade's marketplace-wide price.
  CopyOnWrite<std::vector<std::uint64_t>> price_stamps;
  std::size_t provider_count = 0;
  std::uint64_t lineage = 0;  // The same for all the indexes of one writer, whose ids mean the same.

  const Trades& trades() const { return *vocabulary.trades; }
  const Spelling& spelling_of(const IndexedListing& listing) const {
    return trades().spelling(listing.spelling);
  }

  const IndexedProvider* find(std::string_view id) const;
};

std::uint32_t id_hash(std::string_view id);

}  // namespace cerca::index
