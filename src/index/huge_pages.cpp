#include "index/huge_pages.h"

#include <sys/mman.h>

#include <boost/unordered/unordered_flat_map.hpp>

#include "index/node.h"

namespace cerca::index {
namespace {

constexpr std::uintptr_t kHugePageBytes = 2 << 20;
// A huge page is resident as a whole, so one that holds little of the index would waste memory.
constexpr std::size_t kFewestBytes = kHugePageBytes / 8;
constexpr int kCollapse = 25;  // MADV_COLLAPSE, which older headers lack.

using BytesByPage = boost::unordered_flat_map<std::uintptr_t, std::size_t>;

void count(const void* object, std::size_t bytes, BytesByPage& pages) {
  pages[reinterpret_cast<std::uintptr_t>(object) / kHugePageBytes] += bytes;
}

void count_subtree(const Node& node, BytesByPage& pages) {
  count(&node, node.is_branch() ? sizeof(Branch) : sizeof(Leaf), pages);
  for (std::size_t lane = 0; lane < node.count; ++lane) {
    if (node.is_branch()) {
      count_subtree(*static_cast<const Branch&>(node).children[lane], pages);
    } else {
      count(static_cast<const Bucket&>(node).providers[lane].get(),
            sizeof(IndexedProvider) + sizeof(IndexedListing), pages);
    }
  }
}

}  // namespace

void move_to_huge_pages(const Index& index) {
  BytesByPage pages;
  count_subtree(*index.trees.by_trade, pages);
  for (const auto& [page, bytes] : pages) {
    if (bytes < kFewestBytes) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    madvise(reinterpret_cast<void*>(page * kHugePageBytes), kHugePageBytes, kCollapse);
  }
}

}  // namespace cerca::index
