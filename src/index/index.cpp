#include "index/index.h"

#include "index/node.h"
#include "text/fold.h"
#include "threads/work_limit.h"

namespace cerca::index {

Trees::Trees() : by_trade(new Leaf), mixed(new Bucket) {}
Trees::Trees(const Trees&) = default;
Trees& Trees::operator=(const Trees&) = default;
Trees::~Trees() = default;

std::uint32_t id_hash(std::string_view id) { return static_cast<std::uint32_t>(text::stable_hash(id)); }

std::uint32_t name_hash(std::string_view name) { return id_hash(text::fold_words(name)); }

const IndexedProvider* Index::find(std::string_view id) const {
  const IndexedProvider* found = nullptr;
  by_id.for_each(id_hash(id), [&](const IndexedProvider& provider) {
    if (provider.id() == id) found = &provider;
  });
  return found;
}

std::vector<const IndexedProvider*> Index::named(std::string_view name) const {
  const std::string words = text::fold_words(name);
  std::vector<const IndexedProvider*> found;
  by_name.for_each(id_hash(words), [&](const IndexedProvider& provider) {
    threads::spend(8 + provider.name().size() / 4);
    if (text::fold_words(provider.name()) == words) found.push_back(&provider);
  });
  return found;
}

}  // namespace cerca::index
