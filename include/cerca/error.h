#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace cerca {

// The one exception that cerca throws. Its message names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    invalid,      // The input is wrong, and will be wrong again.
    not_found,    // What it names does not exist.
    conflict,     // It was based on something that has since changed.
    unavailable,  // The store cannot do it now; the same call may work later.
  };

  Error(Kind kind, const std::string& message, std::string field = {})
      : std::runtime_error(message), kind_(kind), field_(std::move(field)) {}

  // "`field` `problem`", as in "limit must be between 1 and 1000".
  static Error invalid(const std::string& field, const std::string& problem) {
    return {Kind::invalid, field + " " + problem, field};
  }

  Kind kind() const { return kind_; }

  // The field or setting at fault, or empty.
  const std::string& field() const { return field_; }

 private:
  Kind kind_;
  std::string field_;
};

}  // namespace cerca
