#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cerca::words {

// Runs a language's rules for cutting endings, which have the shape of Snowball's algorithms.
// languages/README.md explains each part.
struct Stemmer {
  // Letters, names of classes, "." for any letter, and "*" for as few letters as will do.
  using Patterns = std::vector<std::string>;
  using Position = std::optional<std::size_t>;  // Among the regions, or among the steps.

  struct Rule {
    std::string ending;
    std::string replacement;
    Position in_region;
    Position starts_region;
    Patterns after;  // These may begin with "^", the start of the word.
    Position after_in_region;
    Patterns unless_after;
    Position then;
  };

  struct Step {
    // By their last letter, the longest first. Those with no ending close every list.
    std::array<std::vector<Rule>, 27> rules;
    Position within_region;
    Position then;
    Position otherwise;

    std::vector<Rule>& rules_for(char last) { return rules[slot_of(last)]; }
    static std::size_t slot_of(char last) {
      const auto letter = static_cast<std::size_t>((last | 0x20) - 'a');
      return letter < 26 ? letter : 26;
    }
  };

  // A letter that is written as its capital after any of these, so that it can be in other classes.
  struct Mark {
    char letter;
    Patterns after;
  };

  // It begins where the first of its patterns to match ends. They are matched from the start of the word, or
  // of an earlier region.
  struct Region {
    Patterns patterns;
    Position after;
  };

  std::string run(std::string word, const std::vector<std::size_t>& order) const;

  std::array<std::bitset<256>, 26> classes;  // By the capital that names each. Empty if it names none.
  std::vector<Mark> marks;
  std::vector<Region> regions;
  std::vector<Step> steps;
};

}  // namespace cerca::words
