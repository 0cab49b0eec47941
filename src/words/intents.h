#pragma once

#include "text/time.h"
#include "words/cues.h"
#include "words/places.h"

namespace cerca::words {

// What "tomorrow" and "in Granada" depend on.
struct Circumstances {
  Time now;
  const text::TimeZone& zone;
  Place near;
};

struct TypedIntent {
  Intent intent;
  WordSet words = 0;
};

struct TypedIntents {
  std::vector<TypedIntent> intents;  // At most one of each kind, in the order typed.
  WordSet words = 0;                 // Theirs, and those that repeat them or tell of the past.
  WordSet of_place = 0;
};

// The `kept` words belong to no intent but a place.
TypedIntents find_intents(const TypedWords& typed, WordSet kept, const Cues& cues, const Places& places,
                          const Circumstances& circumstances);

}  // namespace cerca::words
