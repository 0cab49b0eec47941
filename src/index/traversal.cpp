// The walk through the tree, compiled for each processor target and chosen at run time.
#include "index/traversal.h"

#include <cassert>

#include <algorithm>
#include <utility>

#include "index/word_matches.h"
#include "threads/work_limit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/traversal.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/cache_control.h>

#include "index/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

void score_hits(const stats::Formula& formula, std::span<Hit> hits) {
  using Doubles = hn::CappedTag<double, 8>;
  constexpr std::size_t kWidth = hn::MaxLanes(Doubles());
  const Scorer<Doubles> scorer(formula);
  for (std::size_t first = 0; first < hits.size(); first += kWidth) {
    const std::span<Hit> some = hits.subspan(first, std::min(kWidth, hits.size() - first));
    alignas(64) double in[6][kWidth] = {};
    for (std::size_t i = 0; i < some.size(); ++i) {
      in[0][i] = some[i].distance_km * some[i].distance_km;
      in[1][i] = some[i].idle_hours;
      in[2][i] = some[i].signals.reputation;
      in[3][i] = some[i].signals.category;
      in[4][i] = some[i].signals.availability;
      in[5][i] = some[i].provider->reputation->estimate.gate;
    }
    const Doubles d;
    const auto distance = scorer.distance(hn::Load(d, in[0]));
    const auto activity = scorer.activity(hn::Load(d, in[1]));
    alignas(64) double out[3][kWidth];
    hn::Store(distance, d, out[0]);
    hn::Store(activity, d, out[1]);
    hn::Store(scorer.score(distance, hn::Load(d, in[2]), activity, hn::Load(d, in[3]), hn::Load(d, in[4]),
                           hn::Load(d, in[5])),
              d, out[2]);
    for (std::size_t i = 0; i < some.size(); ++i) {
      some[i].signals.distance = out[0][i];
      some[i].signals.activity = out[1][i];
      some[i].score = out[2][i];
    }
  }
}

// Takes lanes in order of sort key, across all the nodes opened so far. Listings therefore come out nearly in
// their final order, and the walk ends as soon as no lane can reach the last result.
class Traversal {
 public:
  Traversal(const Index& index, const Query& query, std::span<const FitRule> rules, WalkLimits& limits)
      : index_(index),
        query_(query),
        limits_(limits),
        bounds_(index, query, rules),
        last_tier_(rules.empty() ? 0 : rules.back().tier),
        steps_per_node_(
            2 +
            (query.rules.size() + (query.filter.is_always_true() ? 0 : 2 * query.filter.test_count())) / 8) {}

  // False if it gave up: on the mixed tree, or because the limits have no listings left.
  bool best_first(const Node& root, TopK& top, bool ignores_ties) {
    top_ = &top;
    has_buckets_ = &root == index_.trees.mixed.get();
    if (has_buckets_) most_filtered_out_ = 8 * index_.trees.lanes + index_.trades().all().size() / 16;
    hn::Store(hn::Zero(Words()), Words(), best_of_frame_);
    ignores_ties_ = ignores_ties;
    update_threshold();
    root.kind == Node::Kind::bucket ? scan(root) : open(root);
    for (std::uint32_t key = best_key(); key >> kPlaceBits >= threshold_; key = best_key()) {
      const std::size_t lane = key & (kLanes - 1);
      const Node& node = *nodes_[frame_of(key)];
      pop(frame_of(key), key);
      if (!node.is_branch()) {
        queue(static_cast<const Bucket&>(node), lane);
        continue;
      }
      const Node& child = prefetch_child(static_cast<const Branch&>(node), lane);
      if (bounds_.filter().is_active() && !has_buckets_) {
        visit_with_next_best(child);
      } else {
        prefetch_runner_up(best_key());
        visit(child);
      }
      if (filtered_out_ > most_filtered_out_ || limits_.listings == 0) return false;
    }
    flush();
    return limits_.listings > 0;
  }

  void everything(const BatchVisitor& visit) {
    visit_ = &visit;
    scan(*index_.trees.by_trade);
    flush();
  }

 private:
  // The lanes still to visit form a priority queue. A lane's key in it is its sort key, then its frame (an
  // opened node), then its number. The largest says where to go next, and among equal sort keys that is in
  // the newest, deepest frame.
  static constexpr int kLaneBits = 4;
  static constexpr int kPlaceBits = 32 - kSortKeyBits;
  static constexpr std::size_t kFrames = 1 << (kPlaceBits - kLaneBits);
  static constexpr std::size_t kWidth = hn::MaxLanes(Words());
  static constexpr std::size_t kLargestBatch = 128;
  static constexpr std::uint32_t kTie = 2;  // In steps of the sort key: more than a bound's margin.
  using Keys = hn::Vec<Words>;

  static std::size_t frame_of(std::uint32_t key) { return key >> kLaneBits & (kFrames - 1); }

  // All that `sort_keys` will read.
  HWY_INLINE const Node& prefetch_child(const Branch& branch, std::size_t lane) const {
    const auto prefetch = [](const void* first, std::size_t bytes) {
      HWY_UNROLL(16)
      for (std::size_t at = 0; at < bytes; at += 64) hwy::Prefetch(static_cast<const char*>(first) + at);
    };
    const Node& child = *branch.children[lane];
    if ((branch.branch_lanes >> lane & 1) != 0) {
      prefetch(&child, kColumnsOffset + kPlainSearchBytes);
      prefetch(&static_cast<const Branch&>(child).top, offsetof(Extent, price));
      if (bounds_.filter().is_active()) LaneFilter::prefetch_rest(static_cast<const Branch&>(child));
    } else if (has_buckets_) {
      prefetch(&child, sizeof(Bucket) + 64);
    } else {
      prefetch(&child, kColumnsOffset + kPlainSearchBytes);
      if (bounds_.filter().is_active()) hwy::Prefetch(&static_cast<const Leaf&>(child).keyword_bits);
      if (query_.moment) hwy::Prefetch(&static_cast<const Leaf&>(child).timetable);
    }
    return child;
  }

  // Each step waits for memory, and the runner-up is usually opened soon, so it is fetched alongside.
  HWY_INLINE void prefetch_runner_up(std::uint32_t key) const {
    if (key >> kPlaceBits >= threshold_ && nodes_[frame_of(key)]->is_branch())
      prefetch_child(static_cast<const Branch&>(*nodes_[frame_of(key)]), key & (kLanes - 1));
  }

  HWY_INLINE void visit(const Node& node) {
    node.kind != Node::Kind::bucket&& frame_count_ < kFrames ? open(node) : scan(node);
  }

  // A filter makes the walk several times as long, so the next few nodes are nearly sure to be needed too.
  void visit_with_next_best(const Node& first) {
    std::array<const Node*, 8> nodes{&first};
    std::size_t count = 1;
    for (std::uint32_t key = best_key(); count < nodes.size() && key >> kPlaceBits >= threshold_;
         key = best_key()) {
      const Node& node = *nodes_[frame_of(key)];
      pop(frame_of(key), key);
      if (node.is_branch()) {
        nodes[count++] = &prefetch_child(static_cast<const Branch&>(node), key & (kLanes - 1));
      } else {
        queue(static_cast<const Bucket&>(node), key & (kLanes - 1));
      }
    }
    for (const Node* node : std::span(nodes).first(count)) visit(*node);
  }

  HWY_INLINE void open(const Node& node) {
    assert(frame_count_ < kFrames && node.kind != Node::Kind::bucket);
    threads::spend(steps_per_node_);
    const std::size_t frame = frame_count_++;
    nodes_[frame] = &node;
    Keys best = hn::Zero(Words());
    for (std::size_t at = 0; at < kLanes; at += kWidth) {
      const Keys keys = hn::Or(hn::ShiftLeft<kPlaceBits>(bounds_.sort_keys(node, at)),
                               hn::Iota(Words(), frame * kLanes + at));
      hn::Store(keys, Words(), &keys_[frame][at]);
      best = hn::Max(best, keys);
    }
    if (node.is_branch() && bounds_.filter().has_loose_bounds() && !has_buckets_)
      best = drop_empty_children(static_cast<const Branch&>(node), keys_[frame]);
    if (frame % kWidth == 0) hn::Store(hn::Zero(Words()), Words(), &best_of_frame_[frame]);
    set_best(frame, best);
  }

  // The filter's columns of all the children come from memory together, far sooner than one at a time.
  Keys drop_empty_children(const Branch& branch, std::uint32_t* keys) const {
    threads::spend(branch.count / 2);
    for (std::size_t lane = 0; lane < branch.count; ++lane) {
      if (keys[lane] >> kPlaceBits >= threshold_) LaneFilter::prefetch(*branch.children[lane]);
    }
    for (std::size_t lane = 0; lane < branch.count; ++lane) {
      if (keys[lane] >> kPlaceBits >= threshold_ && !bounds_.filter().may_any_pass(*branch.children[lane]))
        keys[lane] = 0;
    }
    return hn::Set(Words(), *std::max_element(keys, keys + kLanes));
  }

  // Takes a lane out of the queue.
  HWY_INLINE void pop(std::size_t frame, std::uint32_t key) {
    Keys best = hn::Zero(Words());
    for (std::size_t at = 0; at < kLanes; at += kWidth) {
      Keys keys = hn::Load(Words(), &keys_[frame][at]);
      keys = hn::IfThenZeroElse(hn::Eq(keys, hn::Set(Words(), key)), keys);
      hn::Store(keys, Words(), &keys_[frame][at]);
      best = hn::Max(best, keys);
    }
    set_best(frame, best);
  }

  // Stores a whole vector: loading one just after storing a single lane of it would stall.
  HWY_INLINE void set_best(std::size_t frame, Keys keys) {
    std::uint32_t* group = &best_of_frame_[frame / kWidth * kWidth];
    const auto here =
        hn::Eq(hn::Iota(Words(), 0), hn::Set(Words(), static_cast<std::uint32_t>(frame % kWidth)));
    hn::Store(hn::IfThenElse(here, hn::MaxOfLanes(Words(), keys), hn::Load(Words(), group)), Words(), group);
  }

  HWY_INLINE std::uint32_t best_key() const {
    Keys best = hn::Load(Words(), best_of_frame_);
    for (std::size_t frame = kWidth; frame < frame_count_; frame += kWidth) {
      best = hn::Max(best, hn::Load(Words(), &best_of_frame_[frame]));
    }
    return hn::ReduceMax(Words(), best);
  }

  // Depth first and in no order: for when every candidate is wanted, or the frames have run out.
  void scan(const Node& node) {
    std::uint32_t lanes = (1U << node.count) - 1;
    if (node.kind != Node::Kind::bucket) {
      threads::spend(steps_per_node_);
      alignas(64) Column<std::uint32_t> sort_keys;
      for (std::size_t at = 0; at < kLanes; at += kWidth)
        hn::Store(bounds_.sort_keys(node, at), Words(), &sort_keys[at]);
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        lanes &= ~(static_cast<std::uint32_t>(sort_keys[lane] < threshold_) << lane);
    }
    for (; lanes != 0 && limits_.listings > 0; lanes &= lanes - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
      if (!node.is_branch()) {
        queue(static_cast<const Bucket&>(node), lane);
        continue;
      }
      const auto& branch = static_cast<const Branch&>(node);
      if (const std::uint32_t rest = lanes & (lanes - 1))
        prefetch_child(branch, static_cast<std::size_t>(std::countr_zero(rest)));
      scan(*branch.children[lane]);
    }
  }

  // Listings wait in a batch, so that their providers arrive from memory together and are scored as a vector.
  HWY_INLINE void queue(const Bucket& leaf, std::size_t lane) {
    Hit& hit = pending_[pending_count_++];
    hit.provider = leaf.providers[lane].get();
    hit.listing = hit.provider->listings().data() + leaf.positions[lane];
    hwy::Prefetch(hit.provider);
    hwy::Prefetch(hit.listing);
    hwy::Prefetch(hit.listing + 1);
    if (pending_count_ >= batch_size_) flush();
  }

  void flush() {
    const std::span<Hit> pending(pending_, std::exchange(pending_count_, 0));
    threads::spend(pending.size() * steps_per_node_ / 2);
    limits_.listings -= std::min(limits_.listings, pending.size());
    for (const Hit& hit : pending) hwy::Prefetch(hit.provider->reputation.get());
    if (query_.words) query_.words->search->prefetch(pending | std::views::transform(&Hit::provider));
    std::size_t count = 0;
    for (Hit& hit : pending) {
      if (const Exclusion exclusion = check_candidate(index_, query_, hit);
          exclusion != Exclusion::none || hit.tier > last_tier_) {
        filtered_out_ += exclusion == Exclusion::filter ? 1 : 0;
        continue;
      }
      if (&hit != &pending[count]) pending[count] = hit;
      ++count;
    }
    if (count == 0) return;
    if (top_ == nullptr) return (*visit_)(pending.first(count));
    score_hits(query_.formula, pending.first(count));
    for (const Hit& hit : pending.first(count)) top_->offer(hit);
    update_threshold();
  }

  void update_threshold() {
    batch_size_ = top_->room() == 0 || has_buckets_ || query_.words ? kLanes : std::min(top_->room(), kLanes);
    if (top_->is_decided_by_order(last_tier_, limits_.best_rank))
      threshold_ = bounds_.sort_key_of(top_->last()) + (ignores_ties_ ? kTie : 0);
  }

  const Index& index_;
  const Query& query_;
  WalkLimits& limits_;
  const Bounds bounds_;
  // A bucket may hold listings of a later tier. Their scores must not set the threshold for this one.
  const std::uint8_t last_tier_;
  const std::size_t steps_per_node_;  // A listing takes half as many.
  TopK* top_ = nullptr;
  const BatchVisitor* visit_ = nullptr;
  bool has_buckets_ = false;
  bool ignores_ties_ = false;
  std::uint32_t threshold_ = 1;  // The least sort key that can still enter the results.
  std::size_t batch_size_ = kLargestBatch;
  std::size_t filtered_out_ = 0;
  std::size_t most_filtered_out_ = SIZE_MAX;
  std::size_t pending_count_ = 0;
  std::size_t frame_count_ = 0;
  Hit pending_[kLargestBatch];
  const Node* nodes_[kFrames];
  alignas(64) std::uint32_t best_of_frame_[kFrames];
  alignas(64) std::uint32_t keys_[kFrames][kLanes];
};

// Buckets have no columns, so a filter that few pass is quicker in the tree by trade, however wide the rules.
void find_best(const Index& index, const Query& query, std::span<const FitRule> rules, const Node& root,
               TopK& top, bool ignores_ties, WalkLimits& limits) {
  for (const Node* tree = &root;
       !Traversal(index, query, rules, limits).best_first(*tree, top, ignores_ties) && limits.listings > 0;) {
    top.expect_repeats();
    tree = index.trees.by_trade.get();
  }
}

void find_all(const Index& index, const Query& query, const BatchVisitor& visit) {
  WalkLimits none;
  Traversal(index, query, {query.rules.data(), query.rules.size()}, none).everything(visit);
}

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cerca::index {

HWY_EXPORT(score_hits);
HWY_EXPORT(find_best);
HWY_EXPORT(find_all);

void score(const stats::Formula& formula, std::span<Hit> hits) {
  HWY_DYNAMIC_DISPATCH(score_hits)(formula, hits);
}

namespace {

// In the tree by trade, such a rule would open a subtree for each. But only that tree bounds every number.
bool is_wide(const Index& index, const Query& query, const FitRule& rule) {
  if (query.order.by == Order::By::number && query.order.slot != NumberSlot::price) return false;
  return rule.trade == kNoId && index.trades().count_in(rule.category) > index.trees.lanes;
}

}  // namespace

bool walk_for_best(const Index& index, const Query& query, WalkLimits limits, TopK& top) {
  const auto walk = [&](std::span<const FitRule> rules, const Ref<Node>& tree) {
    if (rules.empty()) return;
    if (!top.is_empty()) top.expect_repeats();
    HWY_DYNAMIC_DISPATCH(find_best)(index, query, rules, *tree, top, false, limits);
  };
  // A tier is walked only if those before it leave room.
  for (auto rule = query.rules.begin();
       rule != query.rules.end() && (top.room() > 0 || top.last().tier >= rule->tier);) {
    boost::container::small_vector<FitRule, 6> narrow;
    boost::container::small_vector<FitRule, 6> wide;
    for (const std::uint8_t tier = rule->tier; rule != query.rules.end() && rule->tier == tier; ++rule)
      (is_wide(index, query, *rule) ? wide : narrow).push_back(*rule);
    walk({narrow.data(), narrow.size()}, index.trees.by_trade);
    walk({wide.data(), wide.size()}, index.trees.mixed);
  }
  return limits.listings > 0;
}

Hits best_providers(const Index& index, const Query& query, std::size_t limit) {
  Hits best;
  best.reserve(limit);
  TopK top(limit, query.order, best);
  query.words ? offer_best_matches(index, query, top) : void(walk_for_best(index, query, {}, top));
  return best;
}

std::optional<Hit> first_candidate(const Index& index, const Query& query) {
  if (query.words) {
    const Hits best = best_providers(index, query, 1);
    return best.empty() ? std::nullopt : std::optional(best[0]);
  }
  const bool has_wide =
      std::ranges::any_of(query.rules, [&](const FitRule& rule) { return is_wide(index, query, rule); });
  Hits first;
  TopK top(1, query.order, first);
  WalkLimits none;
  HWY_DYNAMIC_DISPATCH(find_best)(index, query, {query.rules.data(), query.rules.size()},
                                  has_wide ? *index.trees.mixed : *index.trees.by_trade, top, true, none);
  return first.empty() ? std::nullopt : std::optional(first[0]);
}

void for_each_candidate(const Index& index, const Query& query, const BatchVisitor& visit) {
  if (query.words) return for_each_match(index, query, visit);
  HWY_DYNAMIC_DISPATCH(find_all)(index, query, visit);
}

}  // namespace cerca::index
#endif
