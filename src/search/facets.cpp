#include <algorithm>

#include "index/counting.h"
#include "search/fields.h"
#include "search/search.h"
#include "threads/work_limit.h"

namespace cerca::search {
namespace {

using index::Facet;
using index::IndexedField;
using schema::Type;

// 0, 1, 2, 5, 10, 20, 50…: round numbers in any currency.
constexpr auto kPriceEdges = [] {
  std::array<double, 50> edges{0, 1, 2, 5};
  for (std::size_t i = 4; i < edges.size(); ++i) edges[i] = edges[i - 3] * 10;
  return edges;
}();
constexpr std::array<double, 6> kRatingEdges{1, 2, 3, 4, 4.5, 5};

std::vector<const IndexedField*> fields_asked_for(const SearchRequest& request, const Fields& fields) {
  std::vector<const IndexedField*> asked;
  const auto add = [&](std::string_view name) {
    const IndexedField* field = &fields.find(name, "facets");
    if (field->type == Type::id) throw Error("id_is_no_facet", {{"field", "facets"}});
    if (!std::ranges::contains(asked, field)) asked.push_back(field);
  };
  if (request.facets) std::ranges::for_each(std::array{"subcategory", "tags", "price", "rating"}, add);
  std::ranges::for_each(request.facet_fields, add);
  return asked;
}

Facet facet_for(const IndexedField& field) {
  if (field.names) return {.kind = Facet::Kind::names, .names = *field.names};
  Facet facet{.kind = Facet::Kind::bands, .number = *field.number};
  if (facet.number == index::NumberSlot::price) facet.edges = kPriceEdges;
  if (facet.number == index::NumberSlot::rating) facet.edges = kRatingEdges;
  if (facet.edges.empty()) facet.kind = Facet::Kind::range;
  return facet;
}

// The commonest first.
std::vector<NamedCount> by_name(const Facet& facet, const IndexedField& field, const Fields& fields,
                                std::size_t most) {
  const index::Names& names = fields.index.vocabulary.names(facet.names);
  std::vector<index::Id> ids;
  for (index::Id id = 0; id < facet.providers.size(); ++id) {
    if (facet.providers[id] == 0) continue;
    threads::spend(8);
    if (fields.may_see(field, names[id])) ids.push_back(id);
  }
  const auto shown = static_cast<std::ptrdiff_t>(std::min(most, ids.size()));
  std::ranges::partial_sort(ids, ids.begin() + shown, [&](index::Id a, index::Id b) {
    return std::tie(facet.providers[b], names[a]) < std::tie(facet.providers[a], names[b]);
  });
  std::vector<NamedCount> counts;
  for (const index::Id id : std::span(ids.begin(), ids.begin() + shown))
    counts.push_back({names[id], facet.providers[id]});
  return counts;
}

std::vector<Band> by_band(const Facet& facet) {
  std::vector<Band> bands;
  for (std::size_t i = 0; i + 1 < facet.edges.size(); ++i) {
    if (facet.providers[i] > 0) bands.push_back({facet.edges[i], facet.edges[i + 1], facet.providers[i]});
  }
  return bands;
}

FieldFacet summary_of(const Facet& facet, const IndexedField& field, const Fields& fields) {
  FieldFacet summary{std::string(field.name)};
  if (facet.kind == Facet::Kind::names) {
    auto& counts = std::get<std::vector<ValueCount>>(summary.summary);
    for (auto& [name, providers] : by_name(facet, field, fields, kMaxFacetValues))
      field.type == Type::boolean ? counts.push_back({name == "true", providers})
                                  : counts.push_back({std::move(name), providers});
    return summary;
  }
  const auto range =
      facet.least <= facet.most ? ValueRange<double>{facet.least, facet.most} : ValueRange<double>();
  const auto as_time = [](double ms) {
    return Time(std::chrono::milliseconds(static_cast<std::int64_t>(ms)));
  };
  summary.summary = range;
  if (field.type == Type::time)
    summary.summary = ValueRange<Time>{range.min.transform(as_time), range.max.transform(as_time)};
  return summary;
}

void report(const Facet& facet, const IndexedField& field, const Fields& fields, Facets& into) {
  into.counted.emplace_back(field.name);
  if (field.name == "subcategory" || field.name == "tags") {
    (field.name == "tags" ? into.tags : into.subcategories) = by_name(facet, field, fields, SIZE_MAX);
  } else if (facet.kind == Facet::Kind::bands) {
    (field.name == "price" ? into.prices : into.ratings) = by_band(facet);
    (field.name == "price" ? into.unpriced : into.unrated) = facet.providers.back();
  } else {
    into.fields.push_back(summary_of(facet, field, fields));
  }
}

}  // namespace

Facets count_facets(const Ranking& ranking) {
  const View& view = ranking.view;
  const Plan& plan = ranking.plan;
  const SearchRequest& request = ranking.request;
  const Fields fields(view.index, *view.config, request.public_only);
  const std::vector<const IndexedField*> asked = fields_asked_for(request, fields);
  std::vector<Facet> facets;
  facets.reserve(asked.size());
  for (const IndexedField* field : asked) facets.push_back(facet_for(*field));

  index::Query query = plan.query;
  if (query.words) query.words->prefers_titles = false;
  if (request.multi_select) {
    for (index::Predicate& term : std::exchange(query.filter.terms, {})) {
      const auto own = static_cast<std::size_t>(std::ranges::find(asked, term.only_field) - asked.begin());
      (own < facets.size() ? facets[own].own_terms : query.filter).terms.push_back(std::move(term));
    }
  }

  Facets counted{plan.few ? count_among(view.index, query, facets, *plan.few)
                          : count_providers(view.index, query, facets)};
  // A lifted match may be of another trade, or beyond the radius.
  std::vector<index::PlacedListing> besides;
  for (const index::Hit& hit : ranking.lifted) {
    if (index::candidates_among(view.index, plan.query, {&hit.provider, 1}).empty())
      besides.push_back({hit.provider, hit.listing});
  }
  counted.providers += count_listings(view.index, query, facets, besides);
  for (std::size_t i = 0; i < facets.size(); ++i) report(facets[i], *asked[i], fields, counted);
  return counted;
}

}  // namespace cerca::search
