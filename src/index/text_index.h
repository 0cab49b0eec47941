#pragma once

#include <memory>
#include <vector>

#include "index/shared_array.h"
#include "index/text_segment.h"
#include "words/cues.h"
#include "words/places.h"

namespace cerca::index {

// What a leaf's lane would say of a provider, from which its score is bounded without visiting it. It does
// not own the provider: the tree of the same snapshot does.
struct Sketch {
  const IndexedProvider* provider = nullptr;  // Null once its words are no longer this document's.
  float x, y, z;                              // NaN if its listings are in several places.
  std::int32_t tick;
  std::uint16_t reputation, gate, availability, reach_km2;  // As BFloat16.
};

// A segment, and its providers as they are now.
struct TextPart {
  std::shared_ptr<const TextSegment> segment;
  SharedArray<Sketch> sketches;  // By document.
  std::size_t provider_count = 0;
};

struct DocumentAddress {
  std::uint32_t part = 0;
  Document document = 0;
};

// What typed words are read by.
struct Phrasebook {
  words::Lexicon catalog;
  words::Cues cues;
  words::Places places;

  const words::Analyzer& analyzer() const { return *catalog.analyzer(); }
};

struct TextIndex {
  std::shared_ptr<const Phrasebook> phrasebook;  // Null in an index that has no words.
  CopyOnWrite<std::vector<TextPart>> parts;      // The oldest and largest first.
  SharedArray<DocumentAddress> addresses;        // By slot.
};

}  // namespace cerca::index
