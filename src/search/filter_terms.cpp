#include "search/filter_terms.h"

#include <charconv>
#include <ranges>
#include <set>

#include "filter/expression.h"
#include "schema/declared.h"
#include "threads/work_limit.h"

namespace cerca::search {
namespace {

using filter::Expression;
using filter::Word;
using index::IndexedField;
using index::kInfinity;
using index::Predicate;
using schema::Type;
using Operator = Expression::Operator;

// What a value stands for: one number, or all the moments of a day.
struct Span {
  double first;
  double last;
};

class Resolver {
 public:
  Resolver(std::string_view filter, const Fields& fields, Time now)
      : filter_(filter), fields_(fields), now_(now) {}

  Predicate resolve(const Expression& expression) {
    Predicate predicate = expression.op <= Operator::any ? group(expression) : term(expression);
    return expression.is_negated ? negation_of(std::move(predicate)) : predicate;
  }

 private:
  Predicate group(const Expression& expression) {
    std::vector<Predicate> terms;
    terms.reserve(expression.terms.size());
    for (const Expression& each : expression.terms) terms.push_back(resolve(each));
    const IndexedField* first = terms[0].only_field;
    const bool is_one_field =
        std::ranges::all_of(terms, [&](const Predicate& each) { return each.only_field == first; });
    Predicate group = expression.op == Operator::all ? all_of(std::move(terms)) : any_of(std::move(terms));
    group.only_field = is_one_field ? first : nullptr;
    return group;
  }

  Predicate hired_before(const Expression& term) {
    constexpr IndexedField kField{schema::kHiredBefore, Type::boolean};
    if (!fields_.hired_ids) refuse(Error("hired_before_needs_user"), term.field);
    count_test(term.field);
    if (term.op == Operator::exists) return index::all_of({});
    if (term.op != Operator::is_among)
      refuse(Error("filter_field_has_no_order", {{"name", kField.name}}), term.field);
    std::set<std::string> wanted;
    for (const Word& value : term.values) {
      if (!is_boolean(value.text)) refuse_value(kField, value);
      wanted.insert(text::fold(value.text));
    }
    if (wanted.size() != 1) return wanted.empty() ? any_of(std::vector<Predicate>()) : index::all_of({});
    const std::vector<std::string> ids = fields_.hired_ids();
    threads::spend(ids.size());
    Predicate hired = index::has_id_in(ids);
    return wanted.contains("true") ? hired : negation_of(std::move(hired));
  }

  Predicate term(const Expression& term) {
    if (term.field.text == schema::kHiredBefore) return hired_before(term);
    const IndexedField& field = find(term.field);
    count_test(term.field);
    const bool has_order = field.type == Type::number || field.type == Type::time;
    if (!has_order && term.op != Operator::is_among && term.op != Operator::exists)
      refuse(Error("filter_field_has_no_order", {{"name", field.name}}), term.field);
    Predicate predicate = has_order ? number_term(field, term) : name_term(field, term);
    predicate.only_field = &field;
    return predicate;
  }

  const IndexedField& find(const Word& name) const {
    try {
      return fields_.find(name.text, "filter");
    } catch (const Error& error) {
      refuse(error, name);
    }
  }

  Predicate name_term(const IndexedField& field, const Expression& term) const {
    if (term.op == Operator::exists) {
      if (field.type == Type::id) return index::all_of({});
      return fields_.has_hidden_values(field)
                 ? has_name(fields_.index, *field.names, fields_.config.privacy.sorted_folded_public_tags)
                 : has_any_name(*field.names);
    }
    std::vector<std::string> names;
    names.reserve(term.values.size());
    for (const Word& value : term.values) {
      if (!fields_.may_see(field, value.text))
        refuse(Error("tag_not_public", {{"field", "filter"}, {"value", value.text}}), value);
      if (field.type == Type::boolean && !is_boolean(value.text)) refuse_value(field, value);
      names.push_back(value.text);
    }
    return field.type == Type::id ? index::has_id_in(names) : has_name(fields_.index, *field.names, names);
  }

  static bool is_boolean(std::string_view text) {
    return text == "true" || text == "false" || text::fold(text) == "true" || text::fold(text) == "false";
  }

  Predicate number_term(const IndexedField& field, const Expression& term) {
    const auto between = [&](double low, double high) { return in_range(*field.number, low, high); };
    const auto value = [&](std::size_t at) { return span_of(field, term.values[at]); };
    switch (term.op) {
      case Operator::less: return between(-kInfinity, std::nextafter(value(0).first, -kInfinity));
      case Operator::at_most: return between(-kInfinity, value(0).last);
      case Operator::greater: return between(std::nextafter(value(0).last, kInfinity), kInfinity);
      case Operator::at_least: return between(value(0).first, kInfinity);
      case Operator::between: {
        const double low = value(0).first;
        return between(low, value(1).last);
      }
      case Operator::exists: return between(-kInfinity, kInfinity);
      default: break;
    }
    std::vector<Predicate> each;
    for (const Word& word : term.values) {
      if (!each.empty()) count_test(word);
      const Span span = span_of(field, word);
      each.push_back(between(span.first, span.last));
    }
    return each.size() == 1 ? std::move(each[0]) : any_of(std::move(each));
  }

  Span span_of(const IndexedField& field, const Word& word) const {
    const std::string_view text = word.text;
    if (field.type == Type::number) {
      double number = 0;
      const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
      if (error != std::errc() || end != text.end() || !std::isfinite(number)) refuse_value(field, word);
      return {number, number};
    }
    const auto ms_of = [](Time time) { return static_cast<double>(time.time_since_epoch().count()); };
    if (text::fold(text) == "now") return {ms_of(now_), ms_of(now_)};
    std::optional<text::WrittenTime> time = text::parse_iso_time(text);
    if (!time) refuse_value(field, word);
    const text::TimeZone& zone = fields_.config.market.time_zone;
    const double first = ms_of(zone.to_utc(*time));
    if (text.contains(':')) return {first, first};
    time->local += std::chrono::days(1);
    return {first, ms_of(zone.to_utc(*time)) - 1};
  }

  // Each number of a list is a test of its own, which the parser cannot know.
  void count_test(const Word& word) {
    if (++tests_ > kMaxFilterTerms)
      refuse(Error("filter_too_many_terms", {{"limit", kMaxFilterTerms}}), word);
  }

  [[noreturn]] void refuse_value(const IndexedField& field, const Word& value) const {
    const Message wanted(field.type == Type::boolean  ? "filter_wants_boolean"
                         : field.type == Type::number ? "filter_wants_number"
                                                      : "filter_wants_time");
    refuse(Error("filter_bad_value", {{"name", field.name}, {"expected", wanted}, {"value", value.text}}),
           value);
  }

  [[noreturn]] void refuse(const Error& error, const Word& word) const {
    throw filter::at_offset(error, filter_, word.offset);
  }

  const std::string_view filter_;
  const Fields& fields_;
  const Time now_;
  std::size_t tests_ = 0;
};

}  // namespace

FilterTerms resolve_filter(std::string_view filter, const Fields& fields, Time now) {
  threads::spend(filter.size());
  const std::vector<Expression> expressions = filter::parse(filter);
  Resolver resolver(filter, fields, now);
  FilterTerms resolved;
  resolved.terms.reserve(expressions.size());
  for (const Expression& expression : expressions) {
    Predicate& term = resolved.terms.emplace_back(resolver.resolve(expression));
    term.rule = Diagnosis::Rule::filter;
    term.source = expression.source;
    if (term.test != Predicate::Test::id_in || term.is_negated) continue;
    resolved.only_ids =
        expression.field.text == schema::kHiredBefore
            ? fields.hired_ids()
            : std::vector(std::from_range, expression.values | std::views::transform(&Word::text));
  }
  return resolved;
}

}  // namespace cerca::search
