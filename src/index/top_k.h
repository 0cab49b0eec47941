#pragma once

#include "index/query.h"

namespace cerca::index {

using Hits = boost::container::small_vector<Hit, 12>;

// The best distinct providers so far, each with its best listing.
class TopK {
 public:
  TopK(std::size_t limit, Order order, Hits& best) : limit_(limit), order_(order), best_(best) {}

  void offer(const Hit& hit);
  // For when the same listing may be offered again.
  void expect_repeats() { expects_repeats_ = true; }
  std::size_t limit() const { return limit_; }
  bool is_empty() const { return best_.empty(); }
  std::size_t room() const { return limit_ - best_.size(); }
  const Hit& last() const { return best_.back(); }
  // Whether it is full, and one of this tier and rank could enter only by coming before the last in the
  // order.
  bool is_decided_by_order(std::uint8_t tier, words::Rank rank) const {
    return room() == 0 && last().tier <= tier && last().words_rank >= rank &&
           !(order_.puts_gated_last && last().is_gated());
  }

 private:
  std::size_t limit_;
  Order order_;
  Hits& best_;
  bool expects_repeats_ = false;
};

}  // namespace cerca::index
