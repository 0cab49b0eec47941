#include "cli/search_output.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "api/names.h"
#include "cli/output.h"
#include "text/time.h"

namespace cerca::cli {
namespace {

std::string amount(double value) {
  return value == std::floor(value) ? fmt::format("{:.0f}", value) : fmt::format("{:.2f}", value);
}

void print_results(const std::vector<SearchResult>& results) {
  TextTable table({">#", "Id", "Name", ">Score", ">km", "Trade", "Match", ">Price", "Rating"});
  for (std::size_t rank = 0; const SearchResult& r : results) {
    table.add({std::to_string(++rank), r.id, r.name, fmt::format("{:.4f}", r.score),
               fmt::format("{:.2f}", r.distance_km), trade_name(r), std::string(api::kMatchNames[r.match]),
               r.price ? amount(*r.price) + (r.unit.empty() ? "" : "/" + r.unit) : "",
               r.rating ? fmt::format("{:.2f} ({})", *r.rating, amount(r.rating_count)) : "unrated"});
  }
  table.print();
}

void print_explanations(const std::vector<SearchResult>& results) {
  std::vector<std::string> headings{">#"};
  std::vector<std::string> weights{"weight"};
  for (const auto& [name, signal] : kSignals) {
    headings.push_back(">" + std::string(name));
    weights.push_back(fmt::format("× {:.3g}", results[0].explanation->weights.*signal));
  }
  headings.insert(headings.end(), {">gate", ">score"});
  TextTable table(headings);
  table.add(weights);
  for (std::size_t rank = 0; const SearchResult& result : results) {
    std::vector<std::string> cells{std::to_string(++rank)};
    for (const auto& [name, signal] : kSignals)
      cells.push_back(fmt::format("{:.3f}", result.explanation->signals.*signal));
    cells.insert(cells.end(),
                 {fmt::format("{:.3f}", result.explanation->gate), fmt::format("{:.4f}", result.score)});
    table.add(cells);
  }
  print("\nscore = gate × the sum of each signal × its weight");
  table.print();
}

std::string as_text(const std::string& text) { return text; }
std::string as_text(bool flag) { return flag ? "true" : "false"; }
std::string as_text(double number) { return fmt::to_string(number); }
std::string as_text(Time time) { return text::format_time(time); }

void add_rows(const std::string& field, const std::vector<ValueCount>& counts, TextTable& table) {
  for (const auto& [value, providers] : counts)
    table.add({field, std::visit([](const auto& held) { return as_text(held); }, value), grouped(providers)});
}

template <class T>
void add_rows(const std::string& field, const ValueRange<T>& range, TextTable& table) {
  table.add({field, range.min ? as_text(*range.min) + " to " + as_text(*range.max) : "none", ""});
}

void print_facets(const Facets& facets) {
  TextTable table({"Facet", "Value", ">Providers"});
  table.add({"all", "", grouped(facets.providers)});
  for (const auto& [name, providers] : facets.subcategories)
    table.add({"subcategory", name, grouped(providers)});
  for (const auto& [name, providers] : facets.tags) table.add({"tag", name, grouped(providers)});
  for (const Band& band : facets.prices)
    table.add({"price", amount(band.from) + " to " + amount(band.to), grouped(band.providers)});
  if (std::ranges::contains(facets.counted, "price")) table.add({"price", "none", grouped(facets.unpriced)});
  for (const Band& band : facets.ratings)
    table.add({"rating", fmt::format("{} to {}", band.from, band.to), grouped(band.providers)});
  if (std::ranges::contains(facets.counted, "rating")) table.add({"rating", "none", grouped(facets.unrated)});
  for (const FieldFacet& field : facets.fields)
    std::visit([&](const auto& summary) { add_rows(field.name, summary, table); }, field.summary);
  print("");
  table.print();
}

void print_intent(const Intent& intent) {
  std::string value;
  if (const auto* span = std::get_if<TimeSpan>(&intent.value))
    value = " " + as_text(span->from) + " to " + as_text(span->to);
  if (const auto* price = std::get_if<double>(&intent.value)) value = " " + amount(*price);
  if (const auto* place = std::get_if<NamedPlace>(&intent.value)) value = " " + place->name;
  notice(fmt::format("{}: {}{}, from \"{}\"", intent.applied ? "Applied" : "Not applied",
                     kIntentNames[std::to_underlying(intent.kind)], value, intent.words));
}

void print_words(const std::vector<WordDiagnosis>& words) {
  TextTable table({"Word", "Taken for", "Found in", "As", ">Typos"});
  for (const WordDiagnosis& each : words) {
    const bool is_missed = each.field.empty() && each.role == WordDiagnosis::Role::distinctive;
    table.add({each.word, std::string(api::kWordRoleNames[each.role]), is_missed ? "nothing" : each.field,
               each.matched, each.field.empty() ? "" : std::to_string(each.typos)});
  }
  print("");
  table.print();
}

void print_understood(const Understood& understood) {
  std::ranges::for_each(understood.intents, print_intent);
  if (!understood.trade && understood.name.empty()) return;
  std::string line =
      "Understood: " + (understood.trade ? trade_name(*understood.trade) : "the provider " + understood.name);
  std::vector<std::string> others(understood.runners_up.size());
  std::ranges::transform(understood.runners_up, others.begin(),
                         [](const Meaning& meaning) { return trade_name(meaning); });
  if (!others.empty()) line += fmt::format(" (or else {})", fmt::join(others, "; "));
  notice(line);
}

}  // namespace

void print_search(const SearchResponse& response) {
  if (response.understood) print_understood(*response.understood);
  if (response.notice)
    notice((response.results.empty() ? "No results: " : "Note: ") + response.notice->message + ".");
  if (!response.results.empty()) print_results(response.results);
  if (!response.results.empty() && response.results[0].explanation) print_explanations(response.results);
  if (response.total) print("Providers found: " + grouped(*response.total));
  if (response.facets && (!response.results.empty() || !response.facets->fields.empty()))
    print_facets(*response.facets);
}

void print_diagnosis(const Diagnosis& diagnosis) {
  print((diagnosis.excluded_by ? "Not a candidate: " : "A candidate: ") + diagnosis.message + ".");
  if (!diagnosis.words.empty()) print_words(diagnosis.words);
  if (!diagnosis.last_on_page) return;
  const Explanation& own = *diagnosis.result->explanation;
  const Explanation& last = *diagnosis.last_on_page->explanation;
  TextTable table({"", ">" + diagnosis.result->id, ">" + diagnosis.last_on_page->id + ", last on the page",
                   ">Score behind"});
  const auto add = [&](std::string_view name, double mine, double theirs, double gap) {
    table.add({std::string(name), fmt::format("{:.3f}", mine), fmt::format("{:.3f}", theirs),
               fmt::format("{:+.4f}", gap)});
  };
  for (const auto& [name, signal] : kSignals)
    add(name, own.signals.*signal, last.signals.*signal, diagnosis.gap.*signal);
  add("gate", own.gate, last.gate, std::abs(diagnosis.gate_gap) < 1e-12 ? 0 : diagnosis.gate_gap);
  add("score", diagnosis.result->score, diagnosis.last_on_page->score,
      diagnosis.last_on_page->score - diagnosis.result->score);
  print("");
  table.print();
}

void print_price(const ReferencePrice& price) {
  print(price.label);
  if (!price.mean) return;
  std::string line =
      fmt::format("From {} prices, with a weighted mean of {}", grouped(price.count), amount(*price.mean));
  if (price.typical)
    line += fmt::format("; half of them are between {} and {}", amount(price.typical->low),
                        amount(price.typical->high));
  if (price.excluded > 0) line += fmt::format("; {} left out as far from the rest", price.excluded);
  print(line + ".");
}

}  // namespace cerca::cli
