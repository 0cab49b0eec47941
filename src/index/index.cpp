#include "index/index.h"

#include "index/node.h"

namespace cerca::index {

Trees::Trees() : by_trade(new Leaf), mixed(new Bucket) {}
Trees::Trees(const Trees&) = default;
Trees& Trees::operator=(const Trees&) = default;
Trees::~Trees() = default;

std::uint32_t id_hash(std::string_view id) { return static_cast<std::uint32_t>(text::stable_hash(id)); }

const IndexedProvider* Index::find(std::string_view id) const {
  const IndexedProvider* found = nullptr;
  by_id.for_each(id_hash(id), [&](const IndexedProvider& provider) {
    if (provider.id() == id) found = &provider;
  });
  return found;
}

}  // namespace cerca::index
