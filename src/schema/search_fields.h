#pragma once

#include <cstdint>
#include <string_view>

#include "cerca/search.h"
#include "json/value.h"
#include "json/writer.h"
#include "text/names.h"

// The one list of a search's fields, which JSON, the log and cursors all follow.
namespace cerca::schema {

// As a request writes it, such as "cheapest" or "years:desc".
std::string sort_name(const SearchRequest& request);

inline constexpr int kLastTagOfFormat1 = 16;

inline constexpr text::Names<Notice::Code, 7> kNoticeNames{
    "no_providers", "unknown_category",     "unknown_subcategory", "words_not_understood",
    "filtered_out", "nobody_within_radius", "words_left_out"};

// Calls `visit(tag, name, member)` for each field that decides which providers are listed, but for the user's
// place. The log keeps these under their tags, and a cursor is signed with them. Tags only ever rise.
void for_each_deciding_field(auto& request, auto&& visit) {
  visit(1, "category", request.category);
  visit(2, "subcategory", request.subcategory);
  visit(3, "q", request.text);
  visit(4, "radius_km", request.radius_km);
  visit(5, "widen", request.widen);
  visit(6, "sort", request.sort);
  visit(7, "at", request.at);
  visit(8, "strict", request.strict);
  visit(9, "min_rating", request.min_rating);
  visit(10, "min_price", request.min_price);
  visit(11, "max_price", request.max_price);
  visit(12, "tags", request.tags);
  visit(13, "available", request.available);
  visit(14, "exclude", request.exclude);
  visit(15, "user_id", request.user_id);
  visit(16, "neighborhood", request.neighborhood);
  visit(17, "filter", request.filter);
  visit(18, "", request.sort_field);  // In JSON, it is a part of `sort`.
  visit(19, "prefix", request.prefix);
  visit(20, "ignore", request.ignore);
}

// Calls `visit(name, member)` for the rest, which say how much is shown, and of which page.
void for_each_display_field(auto& request, auto&& visit) {
  visit("limit", request.limit);
  visit("cursor", request.cursor);
  visit("explain", request.explain);
  visit("facets", request.facet_fields);
  visit("total", request.total);
  visit("multi_select", request.multi_select);
  visit("coordinates", request.coordinates);
  visit("log", request.log);
  visit("public_only", request.public_only);
}

// From JSON, a query string or flags. An unknown field is an error, and a null one is left out. Ranges are
// checked by the search.
SearchRequest read_search(const json::Value& object);

// What the log keeps of a request, which is what it has of the deciding fields. Without the braces.
void write_logged_fields(json::Writer& out, const SearchRequest& request);
SearchRequest read_logged_fields(const json::Value& object);

}  // namespace cerca::schema
