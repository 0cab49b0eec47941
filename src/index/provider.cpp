#include "index/provider.h"

#include <cstring>
#include <memory>

#include "text/assert.h"

namespace cerca::index {
namespace {

// A text is kept after its size.
template <class Size>
void append_sized(std::string_view text, std::string& to) {
  CERCA_ASSERT(text.size() <= std::numeric_limits<Size>::max());
  const auto size = static_cast<Size>(text.size());
  to.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
}

template <class Size>
std::string_view take_sized(const char*& from) {
  Size size = 0;
  std::memcpy(&size, from, sizeof size);
  from += sizeof size + size;
  return {from - size, size};
}

std::string more_texts_of(const Provider& source, const ProviderLists& lists) {
  if (source.description.empty() && lists.text_fields.empty() &&
      std::ranges::all_of(source.listings, [](const Listing& l) { return l.id.empty() && l.title.empty(); }))
    return {};
  std::string texts;
  for (const Listing& listing : source.listings) {
    append_sized<std::uint8_t>(listing.id, texts);
    append_sized<std::uint8_t>(listing.title, texts);
  }
  append_sized<std::uint16_t>(source.description, texts);
  for (const auto& [position, value] : lists.text_fields)
    append_sized<std::uint16_t>(value, texts.append(1, static_cast<char>(position)));
  std::string sized;
  append_sized<std::uint32_t>(texts, sized);
  return sized;
}

}  // namespace

Ref<const IndexedProvider> IndexedProvider::make(const Provider& source, ProviderFacts facts,
                                                 const ProviderLists& lists, TextSlot slot) {
  const auto& [listings, numbers, keywords, text_fields] = lists;
  CERCA_ASSERT(std::ranges::is_sorted(keywords));
  const std::string more_texts = more_texts_of(source, lists);
  const std::size_t tail_bytes = std::span(listings).size_bytes() + std::span(numbers).size_bytes() +
                                 std::span(keywords).size_bytes() + sizeof slot + source.id.size() +
                                 source.name.size() + source.attributes.size() + more_texts.size();
  auto* provider =
      new (::operator new(sizeof(IndexedProvider) + tail_bytes)) IndexedProvider(std::move(facts));
  provider->listing_count_ = listings.size();
  provider->number_count_ = numbers.size();
  provider->has_more_texts_ = more_texts.empty() ? 0 : 1;
  provider->keyword_count_ = keywords.size();
  provider->id_size_ = source.id.size();
  provider->name_size_ = source.name.size();
  provider->attributes_size_ = source.attributes.size();

  char* end = reinterpret_cast<char*>(provider + 1);
  const auto append = [&]<class List>(const List& items) {
    auto* const first = reinterpret_cast<List::value_type*>(end);
    end = reinterpret_cast<char*>(std::uninitialized_copy(items.begin(), items.end(), first));
  };
  append(listings);
  append(numbers);
  append(keywords);
  append(std::array{slot});
  for (const std::string* text : {&source.id, &source.name, &source.attributes}) append(*text);
  CERCA_ASSERT(provider->attributes().end() == end);
  append(more_texts);
  return provider;
}

std::string_view IndexedProvider::more_texts() const {
  const char* next = attributes().end();
  return has_more_texts_ != 0 ? take_sized<std::uint32_t>(next) : std::string_view();
}

IndexedProvider::ListingTexts IndexedProvider::texts_of(const IndexedListing& listing) const {
  ListingTexts texts;
  if (has_more_texts_ == 0) return texts;
  const char* next = more_texts().begin();
  for (const IndexedListing* each = listings().data(); each <= &listing; ++each)
    texts = {take_sized<std::uint8_t>(next), take_sized<std::uint8_t>(next)};
  return texts;
}

void IndexedProvider::for_each_text(const TextVisitor& visit) const {
  using Kind = TextSource::Kind;
  visit({Kind::name}, name());
  if (has_more_texts_ == 0) return;
  const auto visit_if_any = [&](TextSource source, std::string_view text) {
    if (!text.empty()) visit(source, text);
  };
  const char* next = more_texts().begin();
  for (std::uint16_t position = 0; position < listings().size(); ++position) {
    take_sized<std::uint8_t>(next);
    visit_if_any({Kind::title, position}, take_sized<std::uint8_t>(next));
  }
  visit_if_any({Kind::description}, take_sized<std::uint16_t>(next));
  while (next != more_texts().end()) {
    const auto position = static_cast<std::uint8_t>(*next++);
    visit_if_any({Kind::field, position}, take_sized<std::uint16_t>(next));
  }
}

bool IndexedProvider::has_same_texts(const IndexedProvider& other) const {
  return name() == other.name() && listing_count_ == other.listing_count_ &&
         more_texts() == other.more_texts();
}

void IndexedProvider::destroy(const IndexedProvider* provider) {
  provider->~IndexedProvider();
  ::operator delete(const_cast<IndexedProvider*>(provider));
}

}  // namespace cerca::index
