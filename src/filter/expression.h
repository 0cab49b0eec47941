#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cerca/error.h"

// The grammar of filters. It knows nothing of which fields there are.
//
//   filter = and {OR and}      term = FIELD (= | != | < | <= | > | >=) VALUE
//   and    = not {AND not}          | FIELD VALUE TO VALUE
//   not    = NOT not                | FIELD [NOT] IN "[" VALUE {, VALUE} "]"
//          | "(" filter ")"         | FIELD [NOT] EXISTS
//          | term
namespace cerca::filter {

inline constexpr int kMaxDepth = 32;

// A field's name or a value, without its quotes.
struct Word {
  std::string text;
  std::size_t offset = 0;  // In the filter's bytes.
};

struct Expression {
  enum class Operator {
    all,  // Of `terms`, of which none is an `all` that is not negated.
    any,
    is_among,  // = and IN
    less,
    at_most,
    greater,
    at_least,
    between,
    exists,
  };

  Operator op = Operator::all;
  bool is_negated = false;
  Word field;
  std::vector<Word> values;
  std::vector<Expression> terms;
  std::string_view source;  // Its part of the filter.
};

// The terms that must all hold; none if the filter is blank. They point into it. Throws, with the position.
std::vector<Expression> parse(std::string_view filter);

// Adds where in the filter the fault is, counted in characters from 1.
Error at_offset(const Error& error, std::string_view filter, std::size_t offset);

}  // namespace cerca::filter
