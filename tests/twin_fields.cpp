#include "twin_fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "schema/value_of.h"
#include "text/fold.h"
#include "text/time.h"

namespace cerca::test {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kKeys = 6;
constexpr const char* kTypes[] = {"boolean", "number", "time", "keyword"};
constexpr Time kFirstDay = std::chrono::sys_days(2026y / 11 / 28);

double ms_of(Time time) { return static_cast<double>(time.time_since_epoch().count()); }

FieldValues flag(bool is_set) { return {is_set ? 1 : 0, {is_set ? "true" : "false"}}; }

TwinField built_in(const schema::Field& field) {
  using enum schema::Type;
  const bool is_name = field.type == keyword || field.type == keywords;
  return {std::string(field.name),
          field.type == id ? "id"
          : is_name        ? "keyword"
                           : "number",
          [&field](const Provider& provider, const Listing& listing) {
            const schema::FieldValue value = value_of(field, provider, listing);
            FieldValues values;
            if (const auto* held = std::get_if<double>(&value)) values.number = *held;
            if (const auto* name = std::get_if<std::string_view>(&value)) values.names.emplace(*name);
            if (const auto* list = std::get_if<std::span<const std::string>>(&value))
              values.names.insert_range(*list);
            values.names.erase("");
            return values;
          }};
}

}  // namespace

RandomFields::Sample RandomFields::sample(std::size_t kind) {
  const auto keyword = [](const std::string& name) { return FieldValues{{}, {text::fold(name)}}; };
  if (below(8) == 0) return {below(2) == 0 ? "null" : R"({"a": 1})"};
  if (kind == 0) {
    const bool is_set = below(3) == 0;
    const std::string word = below(4) > 0 ? (is_set ? "true" : "false") : is_set ? "Sí" : "no";
    return {word.size() < 4 ? '"' + word + '"' : word,
            {{"boolean", flag(is_set)}, {"keyword", keyword(word)}}};
  }
  if (kind == 1) {
    // Some differ by less than a float32 can tell, and none is 0, 1 or a date.
    const double number =
        std::array{2.0 + static_cast<double>(below(8)), -static_cast<double>(1 + below(500)) / 4,
                   2.5 + static_cast<double>(below(50)) / (1 << 30)}[below(3)];
    const std::string written = fmt::format("{}", number);
    const bool is_text = number == std::floor(number) && below(4) == 0;
    return {is_text ? '"' + written + '"' : written, {{"number", {number}}}};
  }
  if (kind == 2) {
    const Time time =
        kFirstDay + std::chrono::milliseconds(below(2) == 0 ? 3'600'000 * below(240) : below(900'000'000));
    return {'"' + text::format_time(time) + '"', {{"time", {ms_of(time)}}}};
  }
  std::vector<std::string> names;
  FieldValues values;
  do {
    names.push_back(fmt::format("{}{}", below(2) == 0 ? "Año " : "ano ", 2 + below(below(3) == 0 ? 60 : 4)));
    values.names.insert(text::fold(names.back()));
  } while (below(2) == 0);
  return {below(3) == 0 ? fmt::format("\"{}\"", fmt::join(names, "; "))
                        : fmt::format("[\"{}\"]", fmt::join(names, "\", \"")),
          {{"keyword", values}}};
}

void RandomFields::add_attributes(Provider& provider) {
  if (below(10) == 0) return;
  std::vector<Sample> samples;
  std::vector<std::string> members;
  for (std::size_t key = 0; key < kKeys; ++key) {
    samples.push_back(sample(key % 4));
    members.push_back(fmt::format(R"("campo {}": {})", key, samples.back().json));
  }
  provider.attributes = fmt::format("{{{}}}", fmt::join(members, ", "));
  samples_[provider.attributes] = std::move(samples);
}

std::string RandomFields::redeclare() {
  fields_.clear();
  for (const schema::Field& field : schema::kFields) {
    if (field.is_filterable) fields_.push_back(built_in(field));
  }
  std::vector<std::string> members;
  for (std::size_t key = 0; key < kKeys; ++key) {
    const std::string name = fmt::format("campo {}", key);
    // Mostly as what its values are. As a boolean, only a boolean can be read, and that can be a keyword too.
    const std::string type = below(5) > 0 ? kTypes[key % 4] : key % 4 == 0 ? "keyword" : "boolean";
    const bool is_declared = below(5) > 0;
    members.push_back(
        fmt::format(R"("{}": {})", name, is_declared ? R"({"type": ")" + type + "\"}" : "null"));
    const auto values_of = [=, this](const Provider& provider, const Listing&) {
      if (provider.attributes.empty()) return FieldValues();
      const auto& readings = samples_.at(provider.attributes)[key].as;
      return readings.contains(type) ? readings.at(type) : FieldValues();
    };
    if (is_declared) fields_.push_back({name, type, values_of});
  }
  return fmt::format(R"({{"fields": {{{}}}}})", fmt::join(members, ", "));
}

TwinTerm RandomFields::comparison(const Providers& providers, Time now) {
  const TwinField field = any();
  const auto some_values = [&] {
    const Provider& provider =
        std::next(providers.begin(), static_cast<int>(below(providers.size())))->second;
    return field.values_of(provider, provider.listings.back());
  };
  const auto term = [&](const std::string& rest, const std::function<bool(const FieldValues&)>& test) {
    return TwinTerm{filter_value(field.name) + " " + rest,
                    [=](const Provider& p, const Listing& l) { return test(field.values_of(p, l)); },
                    {field.name}};
  };
  const auto exists = [](const FieldValues& values) { return values.number || !values.names.empty(); };
  if (below(10) == 0) return below(2) == 0 ? term("EXISTS", exists) : term("not exists", std::not_fn(exists));

  if (field.type != "number" && field.type != "time") {
    std::vector<std::string> names;
    std::vector<std::string> written;
    do {
      const FieldValues some = some_values();
      names.push_back(!some.names.empty()       ? *some.names.rbegin()
                      : field.type == "boolean" ? "false"
                                                : "nadie");
      written.push_back(
          filter_value(names.back().starts_with("ano") ? "AÑO" + names.back().substr(3) : names.back()));
    } while (below(field.type == "id" ? 20 : 2) > 0);
    const auto has_one = [=](const FieldValues& values) {
      return std::ranges::any_of(names, [&](const std::string& name) { return values.names.contains(name); });
    };
    const bool is_negated = below(4) == 0;
    const std::string rest =
        names.size() == 1 ? (is_negated ? "!= " : "= ") + written[0]
                          : fmt::format("{}IN [{}]", is_negated ? "NOT " : "", fmt::join(written, ", "));
    return term(rest, [=](const FieldValues& values) { return has_one(values) != is_negated; });
  }

  const auto some_number = [&] {
    return some_values().number.value_or(field.type == "time" ? ms_of(now) : 3);
  };
  const auto written = [&](double number) {
    if (field.type == "number") return fmt::format("{}", number);
    return number == ms_of(now) ? "now"
                                : text::format_time(Time(std::chrono::milliseconds(std::llround(number))));
  };
  const double a = some_number();
  const double b = some_number();
  const auto compared = [&](const std::string& rest, const std::function<bool(double)>& test) {
    return term(rest, [=](const FieldValues& values) { return values.number && test(*values.number); });
  };
  switch (below(8)) {
    case 0: return compared("= " + written(a), [=](double x) { return x == a; });
    case 1: return compared("<" + written(a), [=](double x) { return x < a; });
    case 2: return compared("<= " + written(a), [=](double x) { return x <= a; });
    case 3: return compared("> " + written(a), [=](double x) { return x > a; });
    case 4: return compared(">=" + written(a), [=](double x) { return x >= a; });
    case 5: return compared(written(a) + " TO " + written(b), [=](double x) { return x >= a && x <= b; });
    case 6:
      return compared("IN [" + written(a) + "," + written(b) + "]",
                      [=](double x) { return x == a || x == b; });
    default: return term("!= " + written(a), [=](const FieldValues& values) { return values.number != a; });
  }
}

TwinTerm RandomFields::term(const Providers& providers, Time now, int depth) {
  if (depth == 0 || below(3) > 0) return comparison(providers, now);
  const TwinTerm a = term(providers, now, depth - 1);
  if (below(4) == 0) return {"NOT (" + a.text + ")", std::not_fn(a.holds), a.fields};
  const TwinTerm b = term(providers, now, depth - 1);
  const TwinTerm c = term(providers, now, depth - 1);
  TwinTerm group{
      fmt::format("({} OR {} AND {})", a.text, b.text, c.text),
      [=](const Provider& p, const Listing& l) { return a.holds(p, l) || (b.holds(p, l) && c.holds(p, l)); }};
  for (const TwinTerm* each : {&a, &b, &c}) group.fields.insert_range(each->fields);
  return group;
}

}  // namespace cerca::test
