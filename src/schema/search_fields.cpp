#include "schema/search_fields.h"

#include <algorithm>

#include "json/fields.h"

namespace cerca::schema {
namespace {

using json::read;
using json::Value;

constexpr text::Names<Sort, 7> kSortNames{"relevance", "rating",    "distance",  "nearest",
                                          "cheapest",  "FIELD:asc", "FIELD:desc"};

void read_sort(std::string_view name, SearchRequest& request) {
  const std::size_t colon = name.rfind(':');
  const std::string direction = colon == std::string_view::npos ? "" : text::fold(name.substr(colon + 1));
  const bool is_by_field = direction == "asc" || direction == "desc";
  request.sort_field = is_by_field ? text::trim(name.substr(0, colon)) : "";
  request.sort = !is_by_field         ? kSortNames.parse(name, "sort")
                 : direction == "asc" ? Sort::ascending
                                      : Sort::descending;
}

// True, false, or a list of names.
void read_facets(const Value& value, SearchRequest& request) {
  constexpr std::string_view kSwitches[] = {"true", "false", "True", "False", "1", "0"};
  if (value.type() == Value::Type::boolean ||
      (value.type() == Value::Type::untyped && std::ranges::contains(kSwitches, value.text()))) {
    request.facets = value.boolean();
  } else {
    read(value, request.facet_fields);
  }
}

// Returns whether the request has a field of that name.
bool read_listed_field(const Value& value, SearchRequest& request) {
  bool is_known = false;
  const auto take = [&]<class T>(std::string_view name, T& member) {
    if (is_known || name != value.name() || name.empty()) return;
    is_known = true;
    if (value.is_null()) return;
    if constexpr (std::same_as<T, Sort>) {
      read_sort(value.text(), request);
    } else {
      name == "facets" ? read_facets(value, request) : read(value, member);
    }
  };
  for_each_deciding_field(request,
                          [&](int /*tag*/, std::string_view name, auto& member) { take(name, member); });
  for_each_display_field(request, take);
  return is_known;
}

[[noreturn]] void refuse_as_unknown(const Value& value) {
  const SearchRequest any;
  std::string known = "lat lon";
  const auto add = [&](std::string_view name, const auto&) {
    if (!name.empty()) known.append(" ").append(name);
  };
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

std::string sort_name(const SearchRequest& request) {
  if (request.sort < Sort::ascending) return std::string(kSortNames[request.sort]);
  return request.sort_field + (request.sort == Sort::ascending ? ":asc" : ":desc");
}

SearchRequest read_search(const Value& object) {
  SearchRequest request;
  json::PlaceFields place;
  bool has_sort = false;
  bool has_available = false;
  const auto take = [&](const Value& value) {
    has_sort = has_sort || (value.name() == "sort" && !value.is_null());
    has_available = has_available || (value.name() == "available" && !value.is_null());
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
  // A field that was sent wins over the words, even if it says what it would by default.
  if (request.text.empty()) return request;
  if (has_sort && request.sort == Sort::relevance) request.ignore.append_range(std::array{"cheap", "best"});
  if (has_available && !request.available) request.ignore.emplace_back("now");
  return request;
}

void write_logged_fields(json::Writer& out, const SearchRequest& request) {
  for (int turn = 0; turn <= kTurnInLog<std::vector<std::string>>; ++turn) {
    for_each_deciding_field(request, [&]<class T>(int /*tag*/, std::string_view name, const T& member) {
      if (kTurnInLog<T> != turn || name.empty()) return;
      if constexpr (std::same_as<T, Sort>) {
        out.field(name, sort_name(request));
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
