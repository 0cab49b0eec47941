#pragma once

#include <memory>
#include <string_view>

#include "index/index.h"

namespace cerca::index {

// Makes indexes. One thread at a time may use it; the copies of `index()` that others hold are never touched.
class Writer {
 public:
  explicit Writer(Settings settings, std::size_t lanes = kLanes);
  Writer(Writer&&) noexcept;
  Writer& operator=(Writer&&) noexcept;
  ~Writer();

  // The quick way to fill a new writer: `load` each provider once, then `finish_loading`.
  void load(const Provider& provider);
  void finish_loading();

  void upsert(const Provider& provider);
  void remove(std::string_view id);

  const Index& index() const { return index_; }

 private:
  class Standings;

  Ref<const Card> make_card(const Provider& provider);
  Entry make_entry(const Provider& provider, const Listing& listing);
  Id timetable_id(const std::string& hours);
  void enlist(const Card& card);
  void replace(const Card* old_card, const Card* new_card);
  void stamp_prices(const Card& card);

  Index index_;

  std::unique_ptr<Standings> standings_;
  std::vector<Ref<const Card>> loaded_;
  std::vector<Entry> entries_;  // Scratch.
};

}  // namespace cerca::index
