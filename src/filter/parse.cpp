#include <algorithm>

#include "cerca/search.h"
#include "filter/expression.h"
#include "text/fold.h"

namespace cerca::filter {
namespace {

using Operator = Expression::Operator;

constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

constexpr bool is_punctuation(char c) {
  return c == '(' || c == ')' || c == '[' || c == ']' || c == ',' || c == '=' || c == '!' || c == '<' ||
         c == '>';
}

class Parser {
 public:
  explicit Parser(std::string_view filter) : filter_(filter) { skip_to(0); }

  std::vector<Expression> all() {
    if (at_ == filter_.size()) return {};
    Expression whole = any_of(0);
    if (at_ < filter_.size()) expected("filter_wants_and_or_or");
    std::vector<Expression> terms;
    add_to_conjunction(std::move(whole), terms);
    return terms;
  }

 private:
  static void add_to_conjunction(Expression term, std::vector<Expression>& terms) {
    if (term.op != Operator::all || term.is_negated) return terms.push_back(std::move(term));
    std::ranges::move(term.terms, std::back_inserter(terms));
  }

  Expression any_of(int depth) {
    const std::size_t start = at_;
    Expression first = all_of(depth);
    if (!is_next("or")) return first;
    Expression group{.op = Operator::any};
    group.terms.push_back(std::move(first));
    while (take("or")) group.terms.push_back(all_of(depth));
    return ended(std::move(group), start);
  }

  Expression all_of(int depth) {
    const std::size_t start = at_;
    Expression first = negation(depth);
    if (!is_next("and")) return first;
    Expression group{.op = Operator::all};
    group.terms.reserve(4);
    add_to_conjunction(std::move(first), group.terms);
    while (take("and")) add_to_conjunction(negation(depth), group.terms);
    return ended(std::move(group), start);
  }

  Expression negation(int depth) {
    if (depth > kMaxDepth) refuse(Error("filter_too_deep", {{"limit", kMaxDepth}}), at_);
    const std::size_t start = at_;
    if (take("not")) {
      Expression inner = negation(depth + 1);
      inner.is_negated = !inner.is_negated;
      return ended(std::move(inner), start);
    }
    if (!take("(")) return ended(term(), start);
    Expression inner = any_of(depth + 1);
    if (!take(")")) expected("filter_wants_closing_parenthesis");
    return inner;
  }

  Expression term() {
    constexpr std::pair<std::string_view, Operator> kComparisons[] = {
        {"=", Operator::is_among}, {"!=", Operator::is_among}, {"<", Operator::less},
        {"<=", Operator::at_most}, {">", Operator::greater},   {">=", Operator::at_least}};
    if (++terms_ > kMaxFilterTerms) refuse(Error("filter_too_many_terms", {{"limit", kMaxFilterTerms}}), at_);
    if (is_next("and") || is_next("or")) expected("filter_wants_field");
    Expression term{.field = word("filter_wants_field")};
    for (const auto& [symbol, op] : kComparisons) {
      if (!take(symbol)) continue;
      term.op = op;
      term.is_negated = symbol == "!=";
      term.values.push_back(word("filter_wants_value"));
      return term;
    }
    term.is_negated = take("not");
    if (take("exists")) {
      term.op = Operator::exists;
    } else if (take("in")) {
      term.op = Operator::is_among;
      term.values = list();
    } else {
      if (term.is_negated) expected("filter_wants_in_or_exists");
      const std::size_t after_field = at_;
      term.op = Operator::between;
      term.values.push_back(word("filter_wants_operator"));
      if (!take("to")) {
        skip_to(after_field);
        expected("filter_wants_operator");
      }
      term.values.push_back(word("filter_wants_value"));
    }
    return term;
  }

  std::vector<Word> list() {
    if (!take("[")) expected("filter_wants_opening_bracket");
    std::vector<Word> values;
    while (!take("]")) {
      values.push_back(word("filter_wants_value"));
      if (!take(",") && !is_next("]")) expected("filter_wants_comma_or_bracket");
    }
    return values;
  }

  Word word(std::string_view role) {
    if (next_.empty() || is_punctuation(next_[0])) expected(role);
    Word word{.offset = at_};
    if (const char quote = next_[0]; quote == '"' || quote == '\'') {
      std::size_t i = at_ + 1;
      for (; i < filter_.size() && filter_[i] != quote; ++i) {
        const bool is_escape = filter_[i] == '\\' && i + 1 < filter_.size() &&
                               (filter_[i + 1] == quote || filter_[i + 1] == '\\');
        word.text += filter_[is_escape ? ++i : i];
      }
      if (i == filter_.size()) refuse(Error("filter_unclosed_quote"), at_);
      skip_to(i + 1);
    } else {
      word.text = next_;
      skip_to(at_ + next_.size());
    }
    return word;
  }

  // `token` is in lower case.
  bool is_next(std::string_view token) const {
    return std::ranges::equal(next_, token, {}, [](char c) { return c >= 'A' && c <= 'Z' ? c | 0x20 : c; });
  }

  bool take(std::string_view token) {
    if (!is_next(token)) return false;
    skip_to(at_ + token.size());
    return true;
  }

  void skip_to(std::size_t offset) {
    end_of_last_ = offset;
    for (at_ = offset; at_ < filter_.size() && is_space(filter_[at_]);) ++at_;
    const std::string_view rest = filter_.substr(at_);
    if (rest.starts_with("!=") || rest.starts_with("<=") || rest.starts_with(">=")) {
      next_ = rest.substr(0, 2);
    } else if (!rest.empty() && is_punctuation(rest[0])) {
      next_ = rest.substr(0, 1);
    } else {
      next_ = {rest.begin(),
               std::ranges::find_if(rest, [](char c) { return is_space(c) || is_punctuation(c); })};
    }
  }

  Expression ended(Expression expression, std::size_t start) const {
    expression.source = filter_.substr(start, end_of_last_ - start);
    return expression;
  }

  [[noreturn]] void expected(std::string_view what) const {
    const Message found = next_.empty() ? Message("filter_ends") : Message("filter_has", {{"text", next_}});
    refuse(Error("filter_syntax", {{"expected", Message(what)}, {"found", found}}), at_);
  }

  [[noreturn]] void refuse(const Error& error, std::size_t offset) const {
    throw at_offset(error, filter_, offset);
  }

  const std::string_view filter_;
  std::size_t at_ = 0;
  std::string_view next_;  // The token there. Of a quoted one, only its start.
  std::size_t end_of_last_ = 0;
  std::size_t terms_ = 0;
};

}  // namespace

std::vector<Expression> parse(std::string_view filter) { return Parser(filter).all(); }

Error at_offset(const Error& error, std::string_view filter, std::size_t offset) {
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  const auto position = std::ranges::count_if(filter.substr(0, offset), starts_character) + 1;
  return error.about("filter").within("in_filter", {{"position", position}});
}

}  // namespace cerca::filter

std::string cerca::filter_value(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' || c == '\\' ? "\\" : "") += c;
  return quoted + '"';
}
