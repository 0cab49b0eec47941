// Building a lexicon, and completing prefixes from it.
#include "words/lexicon.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "text/fold.h"
#include "threads/work_limit.h"

namespace cerca::words {

std::uint64_t letters_of(std::string_view sound) {
  std::uint64_t letters = 0;
  for (const char c : sound)
    letters |= 1ULL << (static_cast<unsigned char>(text::is_digit(c) ? c - '0' : c) % 64);
  return letters;
}

Lexicon::Lexicon(std::span<const config::CatalogEntry> entries) {
  std::vector<std::pair<Number, const std::string*>> synonyms;
  for (const config::CatalogEntry& entry : entries) {
    const Number trade = add_trade(entry.category, entry.subcategory);
    for (const std::string& synonym : entry.synonyms) synonyms.emplace_back(trade, &synonym);
  }
  // A trade's phrases get neighbouring numbers, which reading relies on.
  std::ranges::stable_sort(synonyms, {}, [](const auto& synonym) { return synonym.first; });
  auto synonym = synonyms.begin();
  for (Number number = 0; const Trade& trade : trades_) {
    add_phrase(trade.subcategory.empty() ? trade.category : trade.subcategory, number, true);
    for (; synonym != synonyms.end() && synonym->first == number; ++synonym)
      add_phrase(*synonym->second, number, false);
    ++number;
  }
  weigh();
  std::ranges::sort(forms_, {}, [](const Form& form) {
    return std::pair(form.sound.size(), std::string_view(form.sound));
  });
  forms_.erase(std::ranges::unique(forms_, {}, &Form::sound).begin(), forms_.end());
  std::ranges::sort(tails_, {}, &Tail::text);
}

Lexicon::Number Lexicon::add_trade(const std::string& category, const std::string& subcategory) {
  const Number whole = subcategory.empty() ? static_cast<Number>(trades_.size()) : add_trade(category, "");
  const auto [entry, is_new] =
      trade_numbers_.emplace(text::fold(category) + '\0' + text::fold(subcategory), trades_.size());
  if (is_new) trades_.push_back({category, subcategory, whole});
  return entry->second;
}

void Lexicon::add_phrase(const std::string& text, Number trade, bool is_name) {
  const auto number = static_cast<Number>(phrases_.size());
  phrases_.emplace_back(text, trade, is_name);
  for (const Word& word : significant_words(text)) {
    const Number stem = stem_numbers_.emplace(word.stem, stems_.size()).first->second;
    stems_.resize(stem_numbers_.size());
    stems_[stem].phrases.push_back(number);
    forms_.push_back({word.sound, letters_of(word.sound), stem});
  }
  const std::string folded = text::fold_words(text);
  for (const std::string_view word : text::split(folded, " ")) {
    tails_.push_back(
        {std::string(word.begin(), std::string_view(folded).end()), number, word.begin() == folded.data()});
  }
}

void Lexicon::weigh() {
  for (Stem& stem : stems_) {
    std::unordered_set<Number> categories;
    for (const Number phrase : stem.phrases)
      categories.insert(trades_[phrases_[phrase].trade].whole_category);
    stem.weight = 1 / std::sqrt(static_cast<double>(categories.size()));
    for (const Number phrase : stem.phrases) phrases_[phrase].weight += stem.weight;
  }
}

void Lexicon::complete(std::string_view prefix, const std::function<bool(const Suggestion&)>& take) const {
  const std::string folded = text::fold_words(prefix);
  std::vector<const Tail*> found;
  for (auto tail = std::ranges::lower_bound(tails_, folded, {}, &Tail::text);
       tail != tails_.end() && tail->text.starts_with(folded); ++tail) {
    threads::spend(4);
    found.push_back(&*tail);
  }
  std::ranges::sort(found, {}, [&](const Tail* tail) {
    const Phrase& phrase = phrases_[tail->phrase];
    return std::tuple(!tail->is_whole, !phrase.is_name, !trades_[phrase.trade].subcategory.empty(),
                      phrase.text.size(), tail);
  });
  std::unordered_set<Number> offered;
  for (const Tail* tail : found) {
    const Phrase& phrase = phrases_[tail->phrase];
    const Trade& trade = trades_[phrase.trade];
    if (offered.insert(phrase.trade).second && !take({phrase.text, trade.category, trade.subcategory}))
      return;
  }
}

}  // namespace cerca::words
