#include "index/index.h"

#include "index/node.h"
#include "text/fold.h"

namespace cerca::index {

Trees::Trees() : by_trade(new Leaf), mixed(new Bucket) {}
Trees::Trees(const Trees&) = default;
Trees& Trees::operator=(const Trees&) = default;
Trees::~Trees() = default;

std::uint32_t id_hash(std::string_view id) { return static_cast<std::uint32_t>(text::stable_hash(id)); }

std::uint32_t name_hash(std::string_view name) { return id_hash(text::fold_words(name)); }

const Card* Index::find(std::string_view id) const {
  const Card* found = nullptr;
  by_id.for_each(id_hash(id), [&](const Card& card) {
    if (card.id() == id) found = &card;
  });
  return found;
}

std::vector<const Card*> Index::named(std::string_view name) const {
  const std::string words = text::fold_words(name);
  std::vector<const Card*> found;
  by_name.for_each(id_hash(words), [&](const Card& card) {
    if (text::fold_words(card.name()) == words) found.push_back(&card);
  });
  return found;
}

}  // namespace cerca::index
