#include "text/similar.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <set>

#include "text/fold.h"

namespace cerca::text {
namespace {

constexpr int kLongestCompared = 63;

int unlikeness(const std::string& wanted, const std::string& name, int most) {
  if (wanted.size() >= 3 && name.size() >= 3 && (name.contains(wanted) || wanted.contains(name))) return 1;
  return edit_distance(wanted, name, most);
}

template <class Text>
int distance_between(Text a, Text b, int most) {
  a = a.substr(0, kLongestCompared);
  b = b.substr(0, kLongestCompared);
  if (std::abs(std::ssize(a) - std::ssize(b)) > most) return most + 1;
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(shared);
  b.remove_prefix(shared);
  std::array<std::array<std::uint8_t, kLongestCompared + 1>, 3> rows;
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    int least = row[0] = static_cast<std::uint8_t>(i);
    for (std::size_t j = 1; j <= b.size(); ++j) {
      int cost = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost = std::min(cost, rows[(i + 1) % 3][j - 2] + 1);
      }
      row[j] = static_cast<std::uint8_t>(cost);
      least = std::min(least, cost);
    }
    if (least > most) return most + 1;
  }
  return std::min<int>(rows[a.size() % 3][b.size()], most + 1);
}

}  // namespace

int edit_distance(std::string_view a, std::string_view b, int most) { return distance_between(a, b, most); }

int edit_distance(std::u32string_view a, std::u32string_view b, int most) {
  return distance_between(a, b, most);
}

std::vector<std::string> closest(std::string_view wanted, std::span<const std::string_view> names,
                                 std::size_t count) {
  const std::string folded = fold(wanted);
  std::set<std::pair<int, std::string_view>> best;
  for (const auto name : names) {
    const int most = best.size() < count || best.empty() ? kLongestCompared : best.rbegin()->first;
    const std::pair ranked(unlikeness(folded, fold(name), most), name);
    if (ranked.first <= most) best.insert(ranked);
    if (best.size() > count) best.erase(std::prev(best.end()));
  }
  std::vector<std::string> result;
  result.reserve(best.size());
  for (const auto& [distance, name] : best) result.emplace_back(name);
  return result;
}

LetterPairs letter_pairs_of(std::string_view folded) {
  LetterPairs pairs = 0;
  for (std::uint32_t last_two = 0; const char letter : folded.substr(0, kLongestCompared)) {
    last_two = (last_two & 0xff) << 8 | static_cast<unsigned char>(letter);
    pairs |= 1ULL << (last_two * 0x9e3779b1 >> 26);
  }
  return pairs;
}

Shortlist::Shortlist(std::string_view wanted) : wanted_(letter_pairs_of(fold(wanted))) {}

void Shortlist::offer(const std::string& name, LetterPairs pairs) {
  constexpr std::size_t kLength = 40;
  // What a name lacks counts for more than what it adds, since people often type only a part.
  const int unlikeness = 3 * std::popcount(wanted_ & ~pairs) + std::popcount(pairs & ~wanted_);
  if (heap_.size() == kLength && unlikeness > heap_.front().first) return;
  const std::pair<int, std::string_view> entry(unlikeness, name);
  if ((heap_.size() == kLength && entry > heap_.front()) || std::ranges::contains(heap_, entry)) return;
  if (heap_.size() == kLength) {
    std::ranges::pop_heap(heap_);
    heap_.pop_back();
  }
  heap_.push_back(entry);
  std::ranges::push_heap(heap_);
}

std::vector<std::string_view> Shortlist::names() const {
  std::vector<std::string_view> names;
  names.reserve(heap_.size());
  for (const auto& [unlikeness, name] : heap_) names.push_back(name);
  return names;
}

std::optional<Message> did_you_mean(std::string_view wanted, std::span<const std::string_view> names) {
  const auto best = closest(wanted, names, 1);
  if (best.empty() || unlikeness(fold(wanted), fold(best[0]), 2) > 2) return {};
  return Message("did_you_mean", {{"closest", best[0]}});
}

}  // namespace cerca::text
