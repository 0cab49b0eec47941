// search, why, suggest and price
#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <iostream>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/search_output.h"
#include "cli/whole_index.h"
#include "engine/search_once.h"
#include "formats/requests.h"
#include "formats/responses.h"
#include "search/plan.h"
#include "text/fold.h"

namespace cerca::cli {
namespace {

using enum Option::Count;
using formats::Value;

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
    {"--sort", "SORT", "relevance, rating, distance, nearest or cheapest"},
    {"--limit", "N", "Results to a page (10)"},
    {"--cursor", "CURSOR", "The next_cursor of the page before, from --json"},
    {"--at", "TIME", "Score as of this time (now)"},
    {"--strict", "", "Exact matches only"},
    {"--min-rating", "STARS", "Only those with at least this mean"},
    {"--min-price", "PRICE", "Only listings from this price"},
    {"--max-price", "PRICE", "Only listings up to this price"},
    {"--tags", "A,B", "Only those with all of these tags", repeated},
    {"--available", "", "Only those who are open and available"},
    {"--exclude", "ID,ID", "Leave these providers out", repeated},
    {"--neighborhood", "NAME", "The user's neighbourhood"},
    {"--explain", "", "Show each signal, its weight and the gate"},
    {"--facets", "", "Count providers by subcategory, tag, price and rating"},
    {"--coordinates", "", "Give each result's place, with --json"}};

std::vector<Option> search_options(std::vector<Option> first) {
  first.push_back(kText);
  first.append_range(kSearchFields);
  return first;
}

Value::Pairs fields_with_text(const Arguments& arguments, const std::vector<Option>& options) {
  if (!arguments.has("--near")) throw UsageError("--near LAT,LON is required");
  Value::Pairs fields = arguments.fields(options);
  std::string words;
  for (const std::string& word : arguments.all("TEXT")) words += (words.empty() ? "" : " ") + word;
  fields.emplace_back("q", words);
  return fields;
}

SearchRequest search_request(const Arguments& arguments) {
  return as_usage([&] {
    SearchRequest request = formats::read_search(Value::pairs(fields_with_text(arguments, kSearchFields)));
    search::check_request(request);
    return request;
  });
}

constexpr std::size_t kMaxLineBytes = 256 << 10;

// Of a line over the limit, only enough is kept to show that it is.
bool read_line(std::istream& in, std::string_view& line) {
  static std::vector<char> buffer(kMaxLineBytes + 2);
  in.getline(buffer.data(), std::ssize(buffer));
  const auto taken = static_cast<std::size_t>(in.gcount());
  line = {buffer.data(), in.good() ? taken - 1 : taken};
  if (in.rdstate() == std::ios::failbit) {
    in.clear();
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return taken > 0;
}

int run_batch(const Arguments& arguments) {
  if (arguments.has("TEXT") || !arguments.fields(kSearchFields).empty())
    throw UsageError("with --batch, each line says what to search for");
  const std::string path = arguments.text("--batch");
  std::ios::sync_with_stdio(false);  // So that std::cin has a buffer, and can say whether more is waiting.
  std::ifstream file;
  if (path != "-") file.open(path);
  std::istream& in = path == "-" ? std::cin : file;
  if (!in) throw Error(Error::Kind::not_found, fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  const Engine engine = with_index_until_exit(arguments.open_to_search());
  formats::JsonWriter out;
  std::size_t number = 0;
  std::size_t failures = 0;
  for (std::string_view line; read_line(in, line);) {
    const bool is_too_long = line.size() > kMaxLineBytes;
    if (++number == 1 && line.starts_with("\ufeff")) line.remove_prefix(3);
    if (!is_too_long && text::trim(line).empty()) continue;
    out.clear();
    try {
      if (is_too_long) throw Error(Error::Kind::invalid, "the line is over the limit of 256 kB");
      out.value(engine.search(formats::read_search(Value::parse_json(line))));
    } catch (const Error& error) {
      ++failures;
      out.object([&] {
        out.field("line", number);
        out.field("error", error.what());
        out.text_or_null("field", error.field());
      });
    }
    print_raw(out.text());
    // A caller that writes one line and waits must get its answer.
    if (in.rdbuf()->in_avail() <= 0) flush_output();
  }
  if (in.bad())
    throw Error(Error::Kind::unavailable, fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  if (failures > 0) notice(fmt::format("cerca: {} of the lines could not be answered", grouped(failures)));
  return failures > 0 ? 1 : 0;
}

int run_search(const Arguments& arguments) {
  if (arguments.has("--batch")) return run_batch(arguments);
  const SearchRequest request = search_request(arguments);
  const SearchResponse response = engine::search_once(arguments.open_to_search(), request);
  if (request.widen && !arguments.wants_json()) notice(fmt::format("Within {} km:", response.radius_km));
  arguments.wants_json() ? print_json(response) : print_search(response);
  return 0;
}

int run_why(const Arguments& arguments) {
  const SearchRequest request = search_request(arguments);
  const Diagnosis diagnosis =
      with_index_until_exit(arguments.open_to_search()).diagnose(arguments.text("ID"), request);
  arguments.wants_json() ? print_json(diagnosis) : print_diagnosis(diagnosis);
  return 0;
}

const std::vector<Option> kSuggestFields{kNear, kRadius, {"--limit", "N", "How many (8)"}};

int run_suggest(const Arguments& arguments) {
  const SuggestRequest request = as_usage(
      [&] { return formats::read_suggest(Value::pairs(fields_with_text(arguments, kSuggestFields))); });
  const std::vector<Suggestion> suggestions =
      with_index_until_exit(arguments.open_to_search()).suggest(request);
  TextTable table({"Suggestion", "Category", "Subcategory"});
  for (const auto& [text, category, subcategory] : suggestions) table.add({text, category, subcategory});
  arguments.wants_json()
      ? print_json([&](formats::JsonWriter& out) { out.field("suggestions", suggestions); })
      : table.print();
  return 0;
}

const std::vector<Option> kPriceFields{
    {"--category", "NAME", "The category", required},
    kSubcategory,
    {"--near", "LAT,LON", "Only around this place (the whole marketplace)"},
    kRadius};

int run_price(const Arguments& arguments) {
  const PriceRequest request =
      as_usage([&] { return formats::read_price(Value::pairs(arguments.fields(kPriceFields))); });
  const ReferencePrice price = with_index_until_exit(arguments.open_to_search()).price(request);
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
  return {"suggest", "Complete a prefix with trades that someone serves nearby",
          "cerca suggest --near 3.4516,-76.532 plo", options, run_suggest};
}

Command price_command() {
  return {"price", "Say what a job should cost", "cerca price --category plomería --subcategory destapes",
          kPriceFields, run_price};
}

}  // namespace cerca::cli
