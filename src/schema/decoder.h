#pragma once

#include "json/writer.h"
#include "schema/value_reader.h"

namespace cerca::schema {

// The one decoder of providers. The API, a file's row and a Firestore document each hand it their raw values,
// field by field, and it makes an update of them. Errors name the field. Limits are for `check`.
class ProviderDecoder {
 public:
  explicit ProviderDecoder(const ValueReader& reader) : reader_(reader) {}

  // A listing's fields go to the listing under way. A source that has a list of listings takes `listings`
  // first, and ends each of them; a source with one flat listing need do neither.
  void take(const Field& field, const json::Value& value);
  void end_listing();

  // A key of `attributes` that is not declared. The value keeps the type that it came with, and null removes
  // it.
  void take_attribute(std::string_view key, const json::Value& value);

  // What has been taken so far, before places and ratings are put together from their parts.
  const ProviderUpdate& draft() const { return update_; }
  // Whether a rating came with a count of 0, and so was taken for none.
  bool drops_rating() const { return rating_.value.value_or(0) != 0 && rating_count_.value == 0; }

  ProviderUpdate finish();

 private:
  // A number that is only a part of something. A blank cell is given, but has no value.
  struct Part {
    bool is_given = false;
    std::optional<double> value;
  };
  struct Coordinates {
    Part lat;
    Part lon;
  };

  void take_value(const Field& field, const json::Value& value);
  void take_member(const Field& field, const json::Value& value, bool is_blank);
  Part* part_for(const Field& field);
  std::optional<Place> place_from(Scope scope) const;
  void finish_stars();

  const ValueReader& reader_;
  ProviderUpdate update_;
  ListingUpdate listing_;
  bool has_flat_listing_ = false;
  std::array<Coordinates, 2> coordinates_;  // By Scope.
  std::array<Part, 5> star_counts_;
  Part rating_;
  Part rating_count_;
};

}  // namespace cerca::schema
