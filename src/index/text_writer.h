#pragma once

#include "index/index.h"

namespace cerca::index {

// Keeps an index's words in step with its providers. New words go into a small segment, and segments of like
// size are made one, so there are few and each provider is indexed again only a few times.
class TextWriter {
 public:
  static std::shared_ptr<const Phrasebook> phrasebook_for(const Settings& settings);

  TextSlot take_slot();
  // Either may be null. If neither is, they have the same slot.
  void replace(const IndexedProvider* before, const IndexedProvider* after, Index& index);
  // Until this is called, the words of those that `replace` was given cannot be sought. `more` are providers
  // that it was not given.
  void commit(Index& index, std::vector<const IndexedProvider*> more = {});

 private:
  TextSlot slot_count_ = 0;
  std::vector<TextSlot> free_slots_;
  boost::unordered_flat_map<TextSlot, const IndexedProvider*> waiting_;
};

}  // namespace cerca::index
