#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cerca::schema {

// The market's currency, as people mark it: $, COP, COL$ or pesos. cerca converts no money, so a price in any
// other is refused.
class Currency {
 public:
  Currency(std::string code, const std::string& locale);

  // Whether the text names this currency and nothing else, as an empty one does.
  bool is_named_by(std::string_view text) const;
  const std::string& code() const { return code_; }
  // These throw errors that name no field.
  void refuse_if_another(std::string_view text) const;
  void require_named_by(std::string_view text) const;

 private:
  std::string code_;
  std::vector<std::string> words_;
};

}  // namespace cerca::schema
