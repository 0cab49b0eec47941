#include "index/card.h"

#include <memory>
#include <new>

namespace cerca::index {

Ref<const Card> Card::make(const Provider& provider, CardFacts facts, std::span<const Entry> entries,
                           std::span<const Id> sorted_tags) {
  const std::size_t text_bytes = provider.id.size() + provider.name.size() + provider.attributes.size();
  void* memory = ::operator new(sizeof(Card) + entries.size_bytes() + sorted_tags.size_bytes() + text_bytes);
  auto* card = new (memory) Card(std::move(facts));
  card->entry_count_ = static_cast<std::uint16_t>(entries.size());
  card->tag_count_ = static_cast<std::uint8_t>(sorted_tags.size());
  card->id_size_ = static_cast<std::uint8_t>(provider.id.size());
  card->name_size_ = static_cast<std::uint16_t>(provider.name.size());
  card->attributes_size_ = static_cast<std::uint16_t>(provider.attributes.size());

  Entry* after_entries =
      std::uninitialized_copy(entries.begin(), entries.end(), reinterpret_cast<Entry*>(card + 1));
  Id* after_tags =
      std::uninitialized_copy(sorted_tags.begin(), sorted_tags.end(), reinterpret_cast<Id*>(after_entries));
  char* text = reinterpret_cast<char*>(after_tags);
  for (const std::string* part : {&provider.id, &provider.name, &provider.attributes}) {
    text += part->copy(text, part->size());
  }
  return card;
}

void Card::destroy(const Card* card) {
  card->~Card();
  ::operator delete(const_cast<Card*>(card));
}

}  // namespace cerca::index
