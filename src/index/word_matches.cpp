// Where few providers have the words, their lists give them, and they are judged in the order of their
// bounds. Where very many do, as at a first keystroke, the tree's walk is quicker. Either way, it ends when
// the page is full of the best rank there can be.
#include "index/word_matches.h"

#include <algorithm>
#include <ranges>

#include "index/sketch_bounds.h"
#include "index/word_candidates.h"
#include "threads/work_limit.h"

namespace cerca::index {
namespace {

// Each step of a batch waits for memory, so it is taken for all of the batch at once.
constexpr std::size_t kBatchSize = 24;
using Batch = boost::container::small_vector<Hit, kBatchSize>;

class WordMatches {
 public:
  WordMatches(const Index& index, const Query& query) : index_(index), query_(query), filter_(*query.words) {
    boost::container::small_vector<Id, 8> categories;
    if (!std::ranges::contains(query.rules, kNoId, &FitRule::category)) {
      for (const FitRule& rule : query.rules) categories.push_back(rule.category);
      std::ranges::sort(categories);
      categories.erase(std::ranges::unique(categories).begin(), categories.end());
    }
    for (const WordSearch::Part& part : filter_.search->parts())
      candidates_.emplace_back(query, part, std::span(categories.data(), categories.size()));
  }

  void offer_best(TopK& top) const {
    for (const Match match : {Match::name, Match::text}) {
      const words::Rank best_rank = rank_of(filter_.search->best_evidence(), match);
      if (!is_possible(match) || best_rank < least_rank_to_enter(top)) continue;
      if (const auto patience = listings_worth_walking(filter_.ranks ? match : Match::text, top.limit())) {
        top.expect_repeats();
        if (walk_for_best(index_, query_, {best_rank, *patience}, top)) return;
      }
      offer(prospects_by(match), match, best_rank, top);
    }
  }

  void for_each(const BatchVisitor& visit) const {
    for (const Match match : {Match::name, Match::text}) {
      if (!is_possible(match)) continue;
      for (const auto prospects : prospects_by(match) | std::views::chunk(kBatchSize)) {
        const Batch hits = candidates_among(prospects, match, 0);
        visit({hits.data(), hits.size()});
      }
    }
  }

 private:
  bool is_possible(Match match) const {
    const WordSearch& search = *filter_.search;
    return match == Match::name ? (search.best_evidence().in_name.at_all & search.roles().distinctive) != 0
                                : !filter_.needs_whole_name;
  }

  // If it is of the trade understood.
  words::Rank rank_of(const words::Evidence& evidence, Match match) const {
    return filter_.ranks ? words::rank_of(evidence, match, filter_.search->roles(), true) : 0;
  }

  words::Rank least_rank_to_enter(const TopK& top) const {
    return top.room() == 0 && top.last().tier == query_.rules.front().tier ? top.last().words_rank : 0;
  }

  // A walk judges about `limit` listings for each share of them that matches, and lists bound all that match.
  std::optional<std::size_t> listings_worth_walking(Match match, std::size_t limit) const {
    // Tiny trees are for tests, which must take both ways.
    const double bounds_per_listing = index_.trees.lanes == kLanes ? 12 : 0.1;
    double in_scope = 0;
    double expected = 0;
    for (const WordCandidates& candidates : candidates_) in_scope += candidates.in_scope();
    const double least_squared = bounds_per_listing * static_cast<double>(limit) * in_scope;
    if (in_scope * in_scope <= least_squared) return std::nullopt;
    for (const WordCandidates& candidates : candidates_) expected += candidates.expected_matches(match);
    if (expected * expected <= least_squared) return std::nullopt;
    return static_cast<std::size_t>(std::min(expected / 2, 2 * expected / bounds_per_listing));
  }

  std::vector<Prospect> prospects_by(Match match) const {
    std::vector<Prospect> prospects;
    for (std::uint32_t part = 0; part < candidates_.size(); ++part)
      add_prospects(index_, query_, part,
                    match == Match::name ? candidates_[part].by_name() : candidates_[part].by_text(),
                    prospects);
    return prospects;
  }

  // Of those who match in this way and no better.
  Batch candidates_among(std::span<const Prospect> prospects, Match match, words::Rank least_rank) const {
    filter_.search->prefetch_records(prospects | std::views::transform(&Prospect::address));
    boost::container::static_vector<std::pair<const IndexedProvider*, words::Evidence>, kBatchSize> matched;
    for (const Prospect& prospect : prospects) {
      const words::Evidence evidence = filter_.search->evidence_of(prospect.address);
      if (filter_.match_of(evidence) != match || (least_rank > 0 && rank_of(evidence, match) < least_rank))
        continue;
      matched.emplace_back(prospect.provider, evidence);
      for (const int line : {0, 64, 128})
        __builtin_prefetch(reinterpret_cast<const char*>(prospect.provider) + line);
    }
    for (const auto& [provider, evidence] : matched) __builtin_prefetch(provider->reputation.get());
    Batch hits;
    for (const auto& [provider, evidence] : matched) {
      threads::spend(2 * provider->listings().size());
      for (const IndexedListing& listing : provider->listings()) {
        Hit hit{.provider = provider, .listing = &listing};
        if (check_candidate(index_, query_, hit, &evidence) == Exclusion::none) hits.push_back(hit);
      }
    }
    return hits;
  }

  // The most promising go first, twice as many each time, so that the rest need never be put in order.
  void offer(std::vector<Prospect> prospects, Match match, words::Rank best_rank, TopK& top) const {
    std::span<Prospect> rest = prospects;
    for (std::size_t count = top.limit() + 4; !rest.empty(); count *= 2) {
      threads::spend(rest.size() / 8);
      if (top.is_decided_by_order(query_.rules.front().tier, best_rank)) {
        const std::uint32_t least = least_sort_key_to_reach(index_, query_, top.last());
        rest = {rest.begin(), std::ranges::remove_if(rest, [&](const Prospect& each) {
                                return each.sort_key < least;
                              }).begin()};
      }
      const std::span<Prospect> next = rest.first(rest.size() < 2 * count ? rest.size() : count);
      if (next.size() < rest.size())
        std::ranges::partial_sort(rest, next.end(), std::greater(), &Prospect::sort_key);
      for (const auto batch : next | std::views::chunk(kBatchSize)) {
        Batch hits = candidates_among(batch, match, least_rank_to_enter(top));
        score(query_.formula, {hits.data(), hits.size()});
        for (const Hit& hit : hits) top.offer(hit);
      }
      rest = rest.subspan(next.size());
    }
  }

  const Index& index_;
  const Query& query_;
  const WordFilter& filter_;
  boost::container::small_vector<WordCandidates, 2> candidates_;
};

}  // namespace

void offer_best_matches(const Index& index, const Query& query, TopK& top) {
  if (!query.rules.empty()) WordMatches(index, query).offer_best(top);
}

void for_each_match(const Index& index, const Query& query, const BatchVisitor& visit) {
  if (!query.rules.empty()) WordMatches(index, query).for_each(visit);
}

}  // namespace cerca::index
