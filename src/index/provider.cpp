#include "index/provider.h"

#include <memory>

#include "text/assert.h"

namespace cerca::index {

Ref<const IndexedProvider> IndexedProvider::make(const Provider& source, ProviderFacts facts,
                                                 const ProviderLists& lists) {
  const auto& [listings, numbers, keywords] = lists;
  CERCA_ASSERT(std::ranges::is_sorted(keywords));
  std::string listing_texts;
  if (std::ranges::any_of(source.listings,
                          [](const Listing& l) { return !l.id.empty() || !l.title.empty(); })) {
    for (const Listing& listing : source.listings) {
      for (const std::string* text : {&listing.id, &listing.title}) {
        CERCA_ASSERT(text->size() <= UINT8_MAX);
        listing_texts.append(1, static_cast<char>(text->size())).append(*text);
      }
    }
  }
  const std::size_t tail_bytes = std::span(listings).size_bytes() + std::span(numbers).size_bytes() +
                                 std::span(keywords).size_bytes() + source.id.size() + source.name.size() +
                                 source.attributes.size() + listing_texts.size();
  auto* provider =
      new (::operator new(sizeof(IndexedProvider) + tail_bytes)) IndexedProvider(std::move(facts));
  provider->listing_count_ = listings.size();
  provider->number_count_ = numbers.size();
  provider->has_listing_texts_ = listing_texts.empty() ? 0 : 1;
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
  for (const std::string* text : {&source.id, &source.name, &source.attributes}) append(*text);
  CERCA_ASSERT(provider->attributes().end() == end);
  append(listing_texts);
  return provider;
}

IndexedProvider::ListingTexts IndexedProvider::texts_of(const IndexedListing& listing) const {
  ListingTexts texts;
  if (has_listing_texts_ == 0) return texts;
  const auto text_at = [](const char* size) {
    return std::string_view(size + 1, static_cast<std::uint8_t>(*size));
  };
  const char* next = attributes().end();
  for (const IndexedListing* each = listings().data(); each <= &listing; ++each) {
    texts.id = text_at(next);
    texts.title = text_at(texts.id.end());
    next = texts.title.end();
  }
  return texts;
}

void IndexedProvider::destroy(const IndexedProvider* provider) {
  provider->~IndexedProvider();
  ::operator delete(const_cast<IndexedProvider*>(provider));
}

}  // namespace cerca::index
