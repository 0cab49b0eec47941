#pragma once

#include <functional>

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
  std::size_t room() const { return limit_ - best_.size(); }
  const Hit& last() const { return best_.back(); }

 private:
  std::size_t limit_;
  Order order_;
  Hits& best_;
  bool expects_repeats_ = false;
};

// The best `limit` providers, best first. Exact: the tree only skips what cannot be among them.
Hits best_providers(const Index& index, const Query& query, std::size_t limit);

// The best candidate to within the bounds' precision, if there is any. It costs no more when thousands tie.
std::optional<Hit> first_candidate(const Index& index, const Query& query);

// The best, out of a few known providers.
Hits best_among(const Index& index, const Query& query, std::span<const Card* const> cards,
                std::size_t limit);

// Every candidate listing, unscored, in batches and in no order.
using BatchVisitor = std::function<void(std::span<const Hit>)>;
void for_each_candidate(const Index& index, const Query& query, const BatchVisitor& visit);
std::vector<Hit> candidates_among(const Index& index, const Query& query, std::span<const Card* const> cards);

}  // namespace cerca::index
