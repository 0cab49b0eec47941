#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cerca/error.h"

namespace cerca::text {

// The fewest insertions, deletions, substitutions and swaps of neighbours between two folded texts, or
// `most` + 1 if it takes more.
int edit_distance(std::string_view a, std::string_view b, int most);
int edit_distance(std::u32string_view a, std::u32string_view b, int most);

// Up to `count` of `names`, the most like `wanted` first.
std::vector<std::string> closest(std::string_view wanted, std::span<const std::string_view> names,
                                 std::size_t count);

// A bit for each pair of neighbouring letters. Texts that are alike have few bits that differ.
using LetterPairs = std::uint64_t;
LetterPairs letter_pairs_of(std::string_view folded);

// Out of any number of names, the few that are worth giving to `closest`, at a few nanoseconds for each.
class Shortlist {
 public:
  explicit Shortlist(std::string_view wanted);

  // The name must outlive the list.
  void offer(const std::string& name, LetterPairs pairs);
  std::vector<std::string_view> names() const;

 private:
  LetterPairs wanted_;
  std::vector<std::pair<int, std::string_view>> heap_;  // The least alike is on top.
};

// `; did you mean "x"?`, or nothing if no name is near.
std::optional<Message> did_you_mean(std::string_view wanted, std::span<const std::string_view> names);

}  // namespace cerca::text
