#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cerca::words {

// A word spelled as it sounds in Colombia, so that b and v, c and k or a silent h make no difference.
struct Word {
  std::string sound;
  std::string stem;         // Without its plural, gender, diminutive or verb ending.
  bool is_setting = false;  // It follows "en" or "al", so it more likely says where than what.
};

// The words that say what is wanted: "necesito un plomero urgente" has one.
std::vector<Word> significant_words(std::string_view text);

}  // namespace cerca::words
