#include <algorithm>

#include "cerca/error.h"
#include "cerca/search.h"
#include "text/check.h"
#include "text/fold.h"

namespace cerca {
namespace {

void check_list(const std::string& field, const std::vector<std::string>& values, std::size_t most) {
  if (values.size() > most) throw Error("list_too_long", {{"field", field}, {"limit", most}});
  for (const std::string& value : values) text::check_text(field, value, text::kMaxNameBytes);
}

}  // namespace

void check_request(const SearchRequest& request) {
  text::check_place(request.near);
  text::check_range("limit", request.limit, 1, kMaxLimit);
  if (request.radius_km) text::check_range("radius_km", *request.radius_km, kMinRadiusKm, kMaxRadiusKm);
  if (request.at) text::check_time("at", *request.at);
  if (request.min_rating) text::check_range("min_rating", *request.min_rating, 0, 5);
  if (request.min_price) text::check_range("min_price", *request.min_price, 0, text::kMaxPrice);
  if (request.max_price)
    text::check_range("max_price", *request.max_price, request.min_price.value_or(0), text::kMaxPrice);
  const std::pair<std::string_view, const std::string&> texts[] = {
      {"category", request.category}, {"subcategory", request.subcategory},   {"q", request.text},
      {"user_id", request.user_id},   {"neighborhood", request.neighborhood}, {"sort", request.sort_field}};
  for (const auto& [field, value] : texts) {
    if (!value.empty()) text::check_text(field, value, text::kMaxNameBytes);
  }
  if (!request.tags.empty()) check_list("tags", request.tags, 100);
  if (!request.exclude.empty()) check_list("exclude", request.exclude, 1000);
  if (!request.filter.empty()) text::check_text("filter", request.filter, kMaxFilterBytes);
  if (!request.facet_fields.empty()) check_list("facets", request.facet_fields, 100);
  if ((request.sort >= Sort::ascending) == request.sort_field.empty())
    throw Error("sort_needs_field", {{"field", "sort"}});
  if (request.ignore.size() > 100) throw Error("list_too_long", {{"field", "ignore"}, {"limit", 100}});
  for (const std::string& kind : request.ignore) {
    if (!std::ranges::contains(kIntentNames, kind))
      throw Error("not_a_choice",
                  {{"field", "ignore"}, {"choices", text::joined(kIntentNames)}, {"value", kind}});
  }
}

}  // namespace cerca
