#pragma once

#include <memory>
#include <string_view>

#include "index/text_writer.h"

namespace cerca::schema {
class DeclaredReader;
}

namespace cerca::index {

// Makes indexes. One thread at a time may use it; the copies of `index()` that others hold are never touched.
class Writer {
 public:
  // Another index with the same settings may lend its phrasebook.
  explicit Writer(Settings settings, std::shared_ptr<const Phrasebook> phrasebook = nullptr,
                  std::size_t lanes = kLanes);
  Writer(Writer&&) noexcept;
  Writer& operator=(Writer&&) noexcept;
  ~Writer();

  // The quick way to fill a new writer: `load` each provider once, then `finish_loading`.
  void load(const Provider& provider);
  void finish_loading();

  // After any number of these two, `commit` makes the index whole again.
  void upsert(const Provider& provider);
  void remove(std::string_view id);
  void commit() { text_.commit(index_); }

  const Index& index() const { return index_; }

  // For judging a provider, active or not, without adding it. Its names join the vocabulary.
  Ref<const IndexedProvider> make_indexed(const Provider& source, TextSlot slot = 0);

 private:
  class Reputations;

  IndexedListing make_listing(const Provider& source, const Listing& listing);
  void fill_slots(const Provider& source);
  void put_in_slots(const IndexedField& field, const auto& value);
  Id timetable_id(const std::string& hours);
  void add_to_tables(const IndexedProvider& provider);
  void replace(const IndexedProvider* before, const IndexedProvider* after);
  void stamp_prices(const IndexedProvider& provider);

  Index index_;
  TextWriter text_;
  std::unique_ptr<Reputations> reputations_;
  std::unique_ptr<const schema::DeclaredReader> declared_;  // Null if no field is.
  std::vector<Ref<const IndexedProvider>> loaded_;
  ProviderLists lists_;  // Kept only for its memory.
};

}  // namespace cerca::index
