// search, why, suggest and price
#include <fmt/format.h>

#include "api/requests.h"
#include "api/responses.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/search_batch.h"
#include "cli/search_output.h"

namespace cerca::cli {
namespace {

using enum Option::Count;
using json::Value;

const Option kNear{"--near", "LAT,LON", "The user's place"};
const Option kCategory{"--category", "NAME", "The category sought"};
const Option kSubcategory{"--subcategory", "NAME", "The subcategory sought"};
const Option kRadius{"--radius-km", "KM", "How far to look (the configuration's radius_km)"};
const Option kText{"TEXT", "TEXT", "A need or a provider's name, in the user's words", repeated};

const std::vector<Option> kSearchFields{
    kNear,
    kCategory,
    kSubcategory,
    kRadius,
    {"--widen", "", "Double the radius until the page is full"},
    {"--sort", "SORT", "relevance, rating, distance, nearest, cheapest, FIELD:asc or FIELD:desc"},
    {"--limit", "N", "Results to a page (10)"},
    {"--cursor", "CURSOR", "The next_cursor of the page before, from --json"},
    {"--at", "TIME", "Score as of this time (now)"},
    {"--prefix", "", "The last word may be unfinished"},
    {"--ignore", "A,B", "Intents not to apply: now, when, cheap, best, max_price or place", repeated},
    {"--strict", "", "Exact matches only"},
    {"--filter", "FILTER", "Only listings that pass it, as in \"verified = true AND years >= 5\""},
    {"--min-rating", "STARS", "Only those with at least this mean"},
    {"--min-price", "PRICE", "Only listings from this price"},
    {"--max-price", "PRICE", "Only listings up to this price"},
    {"--tags", "A,B", "Only those with all of these tags", repeated},
    {"--available", "", "Only those who are open and available"},
    {"--exclude", "ID,ID", "Leave these providers out", repeated},
    {"--neighborhood", "NAME", "The user's neighbourhood"},
    {"--user-id", "ID", "Search as this user, whose past then counts"},
    {"--explain", "", "Show each signal, its weight and the gate"},
    {"--facets", "", "Count providers by subcategory, tag, price and rating"},
    {"--facet", "A,B", "Count providers by these fields", repeated},
    {"--multi-select", "", "Count each facet without the filter's terms on its own field"},
    {"--total", "", "Count all the providers found"},
    {"--coordinates", "", "Give each result's place, with --json"}};

std::vector<Option> search_options(std::vector<Option> first) {
  first.push_back(kText);
  first.append_range(kSearchFields);
  return first;
}

Value::Pairs fields_with_text(const Arguments& arguments, const std::vector<Option>& options) {
  if (!arguments.has("--near")) throw UsageError("required", {{"field", "--near LAT,LON"}});
  Value::Pairs fields = arguments.fields(options);
  std::string words;
  for (const std::string& word : arguments.all("TEXT")) words += (words.empty() ? "" : " ") + word;
  fields.emplace_back("q", words);
  return fields;
}

SearchRequest search_request(const Arguments& arguments) {
  return as_usage([&] {
    Value::Pairs fields = fields_with_text(arguments, kSearchFields);
    // A flag cannot both stand alone and take a value.
    for (auto& [name, value] : fields) name += name == "facet" ? "s" : "";
    SearchRequest request = api::read_search(Value::pairs(fields));
    check_request(request);
    return request;
  });
}

int run_search(const Arguments& arguments) {
  if (arguments.has("--batch")) {
    if (arguments.has("TEXT") || !arguments.fields(kSearchFields).empty())
      throw UsageError("batch_with_fields");
    return answer_batch(arguments);
  }
  const SearchRequest request = search_request(arguments);
  const SearchResponse response = arguments.open_to_search().search_once(request);
  if (request.widen && !arguments.wants_json()) notice(fmt::format("Within {} km:", response.radius_km));
  arguments.wants_json() ? print_json(response) : print_search(response);
  return 0;
}

int run_why(const Arguments& arguments) {
  const SearchRequest request = search_request(arguments);
  const Diagnosis diagnosis = arguments.open_to_search().diagnose(arguments.text("ID"), request);
  arguments.wants_json() ? print_json(diagnosis) : print_diagnosis(diagnosis);
  return 0;
}

const std::vector<Option> kSuggestFields{kNear, kRadius, {"--limit", "N", "How many (8)"}};

int run_suggest(const Arguments& arguments) {
  const SuggestRequest request =
      as_usage([&] { return api::read_suggest(Value::pairs(fields_with_text(arguments, kSuggestFields))); });
  const api::Suggestions suggestions = api::suggestions_for(arguments.open_to_search(), request);
  TextTable table({"Suggestion", "Category", "Subcategory", "Provider"});
  for (const auto& [text, category, subcategory] : suggestions.trades)
    table.add({text, category, subcategory, ""});
  for (const SearchResult& each : suggestions.providers)
    table.add({each.name, each.category, each.subcategory, each.id});
  arguments.wants_json() ? print_json(suggestions) : table.print();
  return 0;
}

const std::vector<Option> kPriceFields{
    {"--category", "NAME", "The category", required},
    kSubcategory,
    {"--near", "LAT,LON", "Only around this place (the whole marketplace)"},
    kRadius};

int run_price(const Arguments& arguments) {
  const PriceRequest request =
      as_usage([&] { return api::read_price(Value::pairs(arguments.fields(kPriceFields))); });
  const ReferencePrice price = arguments.open_to_search().price(request);
  arguments.wants_json() ? print_json(price) : print_price(price);
  return 0;
}

}  // namespace

Command search_command() {
  return {"search", "Find the best providers near a place",
          "cerca search --near 3.4516,-76.532 --category plomería --explain",
          search_options({{"--batch", "FILE",
                           "Answer one JSON request a line with one response a line; - is standard input"}}),
          run_search};
}

Command why_command() {
  return {"why", "Say where one provider stands in a search, and why",
          "cerca why p1 --near 3.4516,-76.532 --category plomería",
          search_options({{"ID", "ID", "The provider", required}}), run_why};
}

Command suggest_command() {
  std::vector<Option> options = kSuggestFields;
  options.push_back({"TEXT", "TEXT", "What has been typed so far", repeated});
  return {"suggest", "Complete a prefix with trades and providers nearby",
          "cerca suggest --near 3.4516,-76.532 plo", options, run_suggest};
}

Command price_command() {
  return {"price", "Say what a job should cost", "cerca price --category plomería --subcategory destapes",
          kPriceFields, run_price};
}

}  // namespace cerca::cli
