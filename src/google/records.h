#pragma once

#include "engine/records.h"

// What the store keeps of Firestore, under Kind::sync. Each `fields` function is a stored format.
namespace cerca::google {

// How far the store has followed one target. Replicas share it.
struct Position {
  std::string rules;   // The target, and how its documents are read.
  std::string market;  // The settings that they were read under.
  // Drawn anew when either changes, and all is then read again. A stream of another epoch applies nothing.
  std::string epoch;
  std::int64_t read_time_us = 0;  // 0 until the epoch's first full set.
  std::string resume_token;
  Time stored_at;
  std::size_t documents = 0;  // Good and bad.
  bool was_ever_full = false;
  bool supplies_ratings = false;
};

void fields(auto& io, codec::Is<Position> auto& p) {
  io(p.rules, p.market, p.epoch, p.read_time_us, p.resume_token, p.stored_at, p.documents, p.was_ever_full,
     p.supplies_ratings);
}

inline constexpr std::string_view kProvidersPositionKey = "providers_position";
inline constexpr std::string_view kWeightsPositionKey = "weights_position";

inline Position load_position(store::Store& store, std::string_view key) {
  return engine::load<Position>(store, store::Kind::sync, key).value_or(Position());
}

// The body is the cause, as plain text. A provider's id follows the prefix.
inline constexpr std::string_view kBadWeightsKey = "bad";
inline constexpr std::string_view kBadProviderPrefix = "bad/";

}  // namespace cerca::google
