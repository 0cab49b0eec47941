// Building a lexicon, and completing prefixes from it.
#include "words/lexicon.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "text/fold.h"
#include "threads/work_limit.h"

namespace cerca::words {

Lexicon::Lexicon(std::span<const config::CatalogEntry> entries, std::shared_ptr<const Analyzer> analyzer)
    : analyzer_(std::move(analyzer)) {
  add_phrases(entries);
  weigh(index_words());
  index_sounds();
  for (Number number = 0; number < phrases_.size(); ++number) {
    const std::string folded = text::fold_words(phrases_[number].text);
    for (const std::string_view word : text::split(folded, " ")) {
      tails_.push_back(
          {std::string(word.begin(), std::string_view(folded).end()), number, word.begin() == folded.data()});
    }
  }
  std::ranges::sort(tails_, {}, &Tail::text);
}

std::string Lexicon::key_of(std::string_view category, std::string_view subcategory) {
  return text::fold(category) + '\0' + text::fold(subcategory);
}

bool Lexicon::has_trade(std::string_view category, std::string_view subcategory) const {
  return trade_numbers_.contains(key_of(category, subcategory));
}

Lexicon::Number Lexicon::add_trade(const std::string& category, const std::string& subcategory) {
  const Number whole = subcategory.empty() ? static_cast<Number>(trades_.size()) : add_trade(category, "");
  const auto [entry, is_new] = trade_numbers_.emplace(key_of(category, subcategory), trades_.size());
  if (is_new) {
    trades_.push_back({category, subcategory, whole});
    phrases_.push_back(
        {subcategory.empty() ? category : subcategory, entry->second, true, 0, subcategory.empty()});
  }
  return entry->second;
}

void Lexicon::add_phrases(std::span<const config::CatalogEntry> entries) {
  constexpr std::size_t kLeadingSynonyms = 2;
  for (const config::CatalogEntry& entry : entries) {
    const Number trade = add_trade(entry.category, entry.subcategory);
    const auto add = [&](const std::vector<std::string>& synonyms, std::size_t language) {
      for (std::size_t i = 0; i < synonyms.size(); ++i)
        phrases_.push_back(
            {synonyms[i], trade, false, language, entry.subcategory.empty() && i < kLeadingSynonyms});
    };
    add(entry.synonyms, 0);
    for (std::size_t number = 1; const Language* language : analyzer_->languages()) {
      if (const auto found = entry.translations.find(language->code); found != entry.translations.end())
        add(found->second, number);
      ++number;
    }
  }
  // A trade's phrases get neighbouring numbers, which reading relies on.
  std::ranges::stable_sort(phrases_, {}, &Phrase::trade);
}

std::vector<Word> Lexicon::index_words() {
  std::map<std::string, Entry, std::less<>> by_spelling;
  for (Number number = 0; number < phrases_.size(); ++number) {
    Phrase& phrase = phrases_[number];
    std::string all_words;
    for (text::WordReader reader = analyzer_->read(phrase.text); reader.next();) {
      all_words.append(reader.word()).push_back(' ');
      if (analyzer_->kind_of(reader.word()) != Word::Kind::stop && phrase.word_count < kMaxPhraseWords)
        by_spelling[std::string(reader.word())].uses.push_back({number, phrase.word_count++});
    }
    // A trade's own name wins over another's synonym, and a synonym over a translation.
    const auto claim = [](const Phrase& each) { return std::pair(each.is_name, each.language == 0); };
    Number& holder = phrases_by_words_.try_emplace(all_words, number).first->second;
    if (claim(phrase) > claim(phrases_[holder])) holder = number;
  }

  std::vector<Word> words;
  for (auto& [spelling, entry] : by_spelling) {
    Word& word = words.emplace_back(analyzer_->analyze(spelling));
    // English "car" is no form of Spanish "caro".
    for (std::size_t language = 0; language < word.keys.size(); ++language) {
      const auto is_in_it = [&](Use use) {
        return phrases_[use.phrase].language == 0 || phrases_[use.phrase].language == language + 1;
      };
      if (std::ranges::none_of(entry.uses, is_in_it)) word.keys[language] = {};
    }
    entries_.push_back(std::move(entry));
  }
  words_ = Dictionary(words, analyzer_);
  return words;
}

void Lexicon::weigh(std::span<const Word> words) {
  const auto stem_of = [&](std::size_t term) {
    const auto keys = std::ranges::find_if(words[term].keys, [](Word::Keys each) { return each.stem != 0; });
    return keys != words[term].keys.end() ? keys->stem : 2 * term;
  };
  std::unordered_map<std::uint64_t, std::unordered_set<Number>> categories;
  for (std::size_t term = 0; term < words.size(); ++term) {
    for (const Use use : entries_[term].uses)
      categories[stem_of(term)].insert(trades_[phrases_[use.phrase].trade].whole_category);
  }
  for (std::size_t term = 0; term < words.size(); ++term) {
    Entry& entry = entries_[term];
    entry.weight = 1 / std::sqrt(static_cast<double>(categories[stem_of(term)].size()));
    for (const Use use : entry.uses) phrases_[use.phrase].weight += entry.weight;
  }
}

void Lexicon::index_sounds() {
  std::map<std::string, std::vector<Term>> by_sound;
  for (Term term = 0; term < words_.size(); ++term)
    by_sound[analyzer_->sound_of(words_.spelling(term))].push_back(term);
  std::vector<Word> sounds;
  for (auto& [sound, terms] : by_sound) {
    sounds.push_back({sound});
    words_by_sound_.push_back(std::move(terms));
  }
  sounds_ = Dictionary(sounds, analyzer_);
}

bool Lexicon::knows(const Word& word) const {
  if (words_.size() == 0) return false;
  const Likeness worst = word.kind == Word::Kind::personal_name ? Likeness::same : Likeness::stem;
  return std::ranges::any_of(words_.find_alike({word, *analyzer_, 0}),
                             [&](Dictionary::Alike alike) { return alike.likeness <= worst; });
}

void Lexicon::complete(std::string_view prefix, const std::function<bool(const Suggestion&)>& take) const {
  const std::string folded = text::fold_words(prefix);
  std::vector<const Tail*> found;
  for (auto tail = std::ranges::lower_bound(tails_, folded, {}, &Tail::text);
       tail != tails_.end() && tail->text.starts_with(folded); ++tail) {
    threads::spend(4);
    if (!folded.empty() || phrases_[tail->phrase].is_name) found.push_back(&*tail);
  }
  std::ranges::sort(found, {}, [&](const Tail* tail) {
    const Phrase& phrase = phrases_[tail->phrase];
    return std::tuple(!tail->is_whole, !phrase.is_name, phrase.language,
                      !trades_[phrase.trade].subcategory.empty(), phrase.text.size(), tail);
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
