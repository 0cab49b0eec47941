#include "schema/search_fields.h"

#include "json/fields.h"

namespace cerca::schema {
namespace {

using json::read;
using json::Value;

void read(const Value& value, Sort& into) { into = kSortNames.parse(value.text(), "sort"); }

// Returns whether the request has a field of that name.
bool read_listed_field(const Value& value, SearchRequest& request) {
  bool is_known = false;
  const auto take = [&](std::string_view name, auto& member) {
    if (is_known || name != value.name()) return;
    is_known = true;
    if (!value.is_null()) read(value, member);
  };
  for_each_deciding_field(request,
                          [&](int /*tag*/, std::string_view name, auto& member) { take(name, member); });
  for_each_display_field(request, take);
  return is_known;
}

[[noreturn]] void refuse_as_unknown(const Value& value) {
  const SearchRequest any;
  std::string known = "lat lon";
  const auto add = [&](std::string_view name, const auto&) { known.append(" ").append(name); };
  for_each_deciding_field(any,
                          [&](int /*tag*/, std::string_view name, const auto& member) { add(name, member); });
  for_each_display_field(any, add);
  value.refuse_as_unknown(known + " preview");
}

// Texts come first, then switches, the sort, numbers and lists, as every release has exported them.
template <class T>
constexpr int kTurnInLog = std::same_as<T, std::string>                ? 0
                           : std::same_as<T, bool>                     ? 1
                           : std::same_as<T, Sort>                     ? 2
                           : std::same_as<T, std::vector<std::string>> ? 4
                                                                       : 3;

}  // namespace

SearchRequest read_search(const Value& object) {
  SearchRequest request;
  json::PlaceFields place;
  const auto take = [&](const Value& value) {
    if (value.name() == "lat" || value.name() == "lon") {
      if (!value.is_null()) read(value, value.name() == "lat" ? place.lat : place.lon);
    } else if (value.name() == "preview") {
      if (!value.is_null())
        request.preview = value.type() == Value::Type::untyped ? value.text() : value.json();
    } else if (!read_listed_field(value, request)) {
      refuse_as_unknown(value);
    }
  };
  object.for_each_field(std::cref(take));
  request.near = place.required();
  return request;
}

void write_logged_fields(json::Writer& out, const SearchRequest& request) {
  for (int turn = 0; turn <= kTurnInLog<std::vector<std::string>>; ++turn) {
    for_each_deciding_field(request, [&]<class T>(int /*tag*/, std::string_view name, const T& member) {
      if (kTurnInLog<T> != turn) return;
      if constexpr (std::same_as<T, Sort>) {
        out.field(name, kSortNames[member]);
      } else if (member != T()) {
        out.field(name, member);
      }
    });
  }
}

SearchRequest read_logged_fields(const Value& object) {
  SearchRequest request;
  object.for_each_field([&](const Value& value) {
    if (!read_listed_field(value, request)) refuse_as_unknown(value);
  });
  return request;
}

}  // namespace cerca::schema
