// Compiled for each processor target.
#include "index/companions.h"

#include <algorithm>
#include <boost/container/static_vector.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/companions.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cerca::index::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Each range is its first term and how many more it has. It may read past the last pair.
void append_within(std::span<const Companions::Pair> ranges, const Companions::Pair* pairs,
                   std::span<const Document> documents, Documents& found) {
  const hn::CappedTag<Companions::Coarse, 2 * Companions::kPairsReadAtOnce> halves;
  const hn::Repartition<Document, decltype(halves)> wholes;
  for (std::size_t at = 0; at < documents.size(); at += hn::Lanes(wholes)) {
    const auto terms = hn::LoadU(halves, pairs[at].data());
    auto is_within = hn::Eq(terms, hn::Set(halves, Companions::kAny));
    for (const auto [first, more] : ranges)
      is_within = hn::Or(is_within, hn::Le(hn::Sub(terms, hn::Set(halves, first)), hn::Set(halves, more)));
    if (hn::AllFalse(halves, is_within)) continue;
    const auto has_one = hn::Ne(hn::BitCast(wholes, hn::VecFromMask(halves, is_within)), hn::Zero(wholes));
    for (std::uint64_t lanes = hn::BitsFromMask(wholes, has_one); lanes != 0; lanes &= lanes - 1) {
      if (const std::size_t entry = at + std::countr_zero(lanes); entry < documents.size())
        found.push_back(documents[entry]);
    }
  }
}

}  // namespace cerca::index::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cerca::index {

HWY_EXPORT(append_within);

Companions::Companions(std::size_t term_count, std::size_t entry_count)
    : pairs_(entry_count + kPairsReadAtOnce) {
  while (term_count >> dropped_bits_ >= kAny) ++dropped_bits_;
}

void Companions::set(std::size_t entry, words::Term own, std::span<const words::Term> others) {
  pairs_[entry] = others.size() > 2 ? Pair{kAny, kAny}
                  : others.empty()  ? Pair{coarse(own), coarse(own)}
                                    : Pair{coarse(others.front()), coarse(others.back())};
}

void Companions::append_with(std::span<const words::TermRange> terms, std::size_t first,
                             std::span<const Document> documents, Documents& found) const {
  boost::container::static_vector<Pair, kMostRanges> ranges;
  for (const auto [from, end] : terms)
    ranges.push_back({coarse(from), static_cast<Coarse>(coarse(end - 1) - coarse(from))});
  HWY_DYNAMIC_DISPATCH(append_within)({ranges.data(), ranges.size()}, &pairs_[first], documents, found);
}

}  // namespace cerca::index
#endif
