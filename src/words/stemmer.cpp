#include "words/stemmer.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

namespace cerca::words {
namespace {

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

class Stemming {
 public:
  Stemming(const Stemmer& stemmer, std::string& word) : stemmer_(stemmer), word_(word) {
    for (const auto& [letter, after] : stemmer.marks) {
      for (std::size_t at = word.find(letter); at != std::string::npos; at = word.find(letter, at + 1)) {
        if (start_before(after, at)) word[at] = static_cast<char>(letter - 'a' + 'A');
      }
    }
    for (const auto& [patterns, after] : stemmer.regions) {
      Stemmer::Position start;
      for (auto pattern = patterns.begin(); !start && pattern != patterns.end(); ++pattern)
        start = end_of(*pattern, after ? region_starts_[*after] : 0);
      region_starts_.push_back(start.value_or(word.size()));
    }
  }

  void run(Stemmer::Position position) {
    if (!position || word_.empty()) return;
    const Stemmer::Step& step = stemmer_.steps[*position];
    const Stemmer::Rule* rule = rule_to_apply(step);
    if (rule == nullptr) return run(step.otherwise);
    word_.resize(word_.size() - rule->ending.size());
    word_ += rule->replacement;
    run(rule->then);
    run(step.then);
  }

 private:
  bool fits(char symbol, char letter) const {
    if (!is_capital(symbol)) return symbol == '.' || symbol == letter;
    return stemmer_.classes[static_cast<std::size_t>(symbol - 'A')][static_cast<unsigned char>(letter)];
  }

  Stemmer::Position end_of(std::string_view pattern, std::size_t at) const {
    for (; !pattern.empty() && pattern[0] != '*'; pattern.remove_prefix(1), ++at) {
      if (at == word_.size() || !fits(pattern[0], word_[at])) return std::nullopt;
    }
    if (pattern.empty()) return at;
    for (; at < word_.size(); ++at) {
      if (const Stemmer::Position end = end_of(pattern.substr(1), at)) return end;
    }
    return std::nullopt;
  }

  // Where the first of them that ends at `end` starts.
  Stemmer::Position start_before(const Stemmer::Patterns& patterns, std::size_t end) const {
    for (std::string_view pattern : patterns) {
      const bool is_anchored = pattern.starts_with('^');
      pattern.remove_prefix(is_anchored ? 1 : 0);
      if ((is_anchored ? pattern.size() == end : pattern.size() <= end) &&
          end_of(pattern, end - pattern.size()))
        return end - pattern.size();
    }
    return std::nullopt;
  }

  bool is_in(Stemmer::Position region, std::size_t at) const {
    return !region || at >= region_starts_[*region];
  }

  bool holds(const Stemmer::Rule& rule, std::size_t at) const {
    if (!is_in(rule.in_region, at) || start_before(rule.unless_after, at)) return false;
    if (rule.starts_region && at != region_starts_[*rule.starts_region]) return false;
    if (rule.after.empty()) return true;
    const Stemmer::Position start = start_before(rule.after, at);
    return start && is_in(rule.after_in_region, *start);
  }

  // Only the rules of the longest ending are tried.
  const Stemmer::Rule* rule_to_apply(const Stemmer::Step& step) const {
    std::size_t longest = 0;
    for (const Stemmer::Rule& rule : step.rules[Stemmer::Step::slot_of(word_.back())]) {
      if (rule.ending.size() < longest) break;
      if (rule.ending.size() > word_.size()) continue;
      const std::size_t at = word_.size() - rule.ending.size();
      if (!rule.ending.empty() && word_[at] != rule.ending[0]) continue;
      if (!word_.ends_with(rule.ending) || !is_in(step.within_region, at)) continue;
      if (holds(rule, at)) return &rule;
      longest = rule.ending.size();
    }
    return nullptr;
  }

  const Stemmer& stemmer_;
  std::string& word_;
  boost::container::small_vector<std::size_t, 8> region_starts_;
};

}  // namespace

std::string Stemmer::run(std::string word, const std::vector<std::size_t>& order) const {
  Stemming stemming(*this, word);
  for (const std::size_t step : order) stemming.run(step);
  for (char& letter : word) letter = is_capital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
  return word;
}

}  // namespace cerca::words
