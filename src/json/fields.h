#pragma once

#include <concepts>
#include <string>

#include "cerca/error.h"
#include "json/value.h"

// A request's fields, listed once: the list decodes them, and also names them when an unknown one arrives.
namespace cerca::json {

inline void read(const Value& value, bool& into) { into = value.boolean(); }
inline void read(const Value& value, int& into) { into = value.small_integer(); }
inline void read(const Value& value, std::int64_t& into) { into = value.integer(); }
inline void read(const Value& value, double& into) { into = value.number(); }
inline void read(const Value& value, std::string& into) { into = value.text(); }
inline void read(const Value& value, Time& into) { into = value.time(); }
inline void read(const Value& value, std::vector<std::string>& into) { into.append_range(value.texts()); }

template <class T>
void read(const Value& value, std::optional<T>& into) {
  read(value, into.emplace());
}

// `target` is a variable, or a function of the value. Null leaves it alone.
template <class Target>
struct Field {
  std::string_view name;
  Target&& target;

  void take(const Value& value) const {
    if (value.is_null()) return;
    if constexpr (std::invocable<Target, const Value&>) {
      target(value);
    } else {
      read(value, target);
    }
  }
};

template <class Target>
Field(std::string_view, Target&&) -> Field<Target>;

void read_field(const Value& value, const auto&... fields) {
  if (((value.name() == fields.name && (fields.take(value), true)) || ...)) return;
  std::string known;
  ((known.append(known.empty() ? "" : " ").append(fields.name)), ...);
  value.refuse_as_unknown(known);
}

void read_object(const Value& object, const auto&... fields) {
  const auto visit = [&](const Value& value) { read_field(value, fields...); };
  object.for_each_field(std::cref(visit));
}

// The fields lat and lon, which come together or not at all.
struct PlaceFields {
  std::optional<double> lat;
  std::optional<double> lon;

  std::optional<Place> optional() const { return lat || lon ? std::optional(required()) : std::nullopt; }
  Place required() const {
    if (!lat || !lon) throw Error("half_a_place", {{"field", lat ? "lon" : "lat"}});
    return {*lat, *lon};
  }
};

}  // namespace cerca::json
