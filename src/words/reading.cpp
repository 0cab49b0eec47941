// Deciding which trade some typed words mean. A phrase of the catalog is evidence for its trade by how much
// of it the words cover; a category gathers the evidence of its trades, each typed word counting once.
#include <algorithm>
#include <cmath>
#include <ranges>

#include "text/fold.h"
#include "threads/work_limit.h"
#include "words/lexicon.h"

namespace cerca::words {
namespace {

constexpr std::size_t kMaxMeanings = 4;
constexpr double kCertaintyByLikeness[] = {1, 0.97, 0.9, 0.85, 0.7};
constexpr double kCertaintyOfCompletion = 0.8;
constexpr std::size_t kShortestMisspelt = 6;  // Shorter words are one typo away from too many others.
constexpr std::size_t kShortestCompleted = 3;
constexpr std::size_t kShortestStemmed = 5;
constexpr std::size_t kLongWord = 8;  // Which is seldom like another by chance.
constexpr std::size_t kUsesOfCommonWord = 3;
constexpr double kUnknownWordWeight = 0.6;
constexpr double kSettingWeight = 0.5;
constexpr double kShareWithGaps = 0.85;
constexpr double kLeastConfidence = 0.3;
constexpr double kWholePhrase = 0.7;  // The coverage from which a phrase counts as said,
constexpr double kSurePhrase = 0.8;   // and from which it does so even among unknown words.

}  // namespace

class PhraseReader {
 public:
  PhraseReader(const Lexicon& lexicon, const TypedWords& typed, const Lexicon::Question& question)
      : lexicon_(lexicon),
        typed_(typed),
        question_(question),
        weak_(typed.fillers | question.of_intents),
        meaningful_(question.words & ~weak_) {}

  Lexicon::Reading read() {
    for (std::size_t position = 0; position < typed_.size(); ++position) {
      if (has(question_.words, position)) look_up(position);
    }
    for (std::size_t i = 0; i < typed_.size(); ++i)
      unknown_words_ += has(meaningful_, i) && certainties_[i] == 0 ? 1 : 0;
    std::vector<Choice> choices;
    if (!touches_.empty()) choices = choose(gather());
    if (const auto exact = exact_phrase()) {
      std::erase_if(choices, [&](const Choice& choice) { return choice.trade == exact->trade; });
      choices.insert(choices.begin(), *exact);
    }
    Lexicon::Reading reading;
    if (choices.empty()) return reading;
    reading.taken = choices[0].words;
    reading.known = common_ & ~weak_;
    for (const Choice& choice : choices) reading.known |= choice.words;
    for (const Choice& choice : choices | std::views::take(kMaxMeanings)) {
      const Lexicon::Trade& trade = lexicon_.trades_[choice.trade];
      reading.meanings.push_back({trade.category, trade.subcategory, choice.confidence});
    }
    return reading;
  }

 private:
  using Number = Lexicon::Number;

  // A typed word that may be one word of a phrase.
  struct Touch {
    Number phrase;
    std::uint8_t position;  // In the phrase.
    std::uint8_t word;
    bool is_completion;
    Likeness likeness;
    float certainty;
    float weight;
  };

  struct Credit {
    Number category;
    Number trade;
    std::uint8_t word;
    double value;
    double of_phrase;  // The sum over the phrase's words.
    double coverage;
  };

  struct Choice {
    Number trade;
    double confidence;
    WordSet words;
  };

  bool is_wanted(Number trade) const {
    return question_.category.empty() ||
           text::fold(lexicon_.trades_[trade].category) == text::fold(question_.category);
  }

  void touch(Term term, std::size_t word, Likeness likeness, bool is_completion = false) {
    const double certainty =
        is_completion ? kCertaintyOfCompletion : kCertaintyByLikeness[std::to_underlying(likeness)];
    const Lexicon::Entry& entry = lexicon_.entries_[term];
    threads::spend(3 * entry.uses.size());
    for (const auto [phrase, position] : entry.uses) {
      touches_.push_back({phrase, position, static_cast<std::uint8_t>(word), is_completion, likeness,
                          static_cast<float>(certainty), static_cast<float>(entry.weight)});
    }
    if (certainty > certainties_[word]) {
      certainties_[word] = certainty;
      weights_[word] = entry.weight;
    }
  }

  void look_up(std::size_t position) {
    const TypedWord& typed = typed_[position];
    if (has(typed_.unfinished, position)) {
      for (const TermRange range : lexicon_.words_.find_begun_by(typed.word.spelling)) {
        for (Term term = range.first; term < range.end; ++term) touch(term, position, Likeness::same, true);
      }
    }
    // Carlos is no slip for "carros", nor Pinto a form of "pintar".
    const Likeness worst = typed.word.kind == Word::Kind::personal_name ? Likeness::same : Likeness::stem;
    const Dictionary::Matches matches = lexicon_.words_.find_alike(typed);
    std::size_t uses = 0;
    for (const auto [term, likeness] : matches) {
      if (likeness > worst) continue;
      touch(term, position, likeness);
      uses += lexicon_.entries_[term].uses.size();
    }
    if (uses >= kUsesOfCommonWord) common_ |= word_at(position);
    if (uses == 0 && !has(weak_, position) && typed.word.kind == Word::Kind::ordinary)
      look_up_misspelt(position, matches);
  }

  void look_up_misspelt(std::size_t position, Dictionary::Matches matches) {
    const TypedWord& typed = typed_[position];
    const Analyzer& analyzer = *lexicon_.analyzer_;
    if (typed.plain.size() < kShortestMisspelt) {
      // Only a word that the catalog spells without its accent.
      erase_if(matches,
               [&](Dictionary::Alike alike) { return lexicon_.words_.spelling(alike.term) != typed.plain; });
    } else if (std::string sound = analyzer.sound_of(typed.word.spelling);
               sound.size() >= kShortestMisspelt) {
      for (const auto [each, likeness] : lexicon_.sounds_.find_alike({{std::move(sound)}, analyzer, 2})) {
        for (const Term term : lexicon_.words_by_sound_[each]) matches.push_back({term, likeness});
      }
    }
    if (matches.empty()) return;
    const Likeness closest = std::ranges::min(matches, {}, &Dictionary::Alike::likeness).likeness;
    for (const auto [term, likeness] : matches) {
      if (likeness == closest) touch(term, position, likeness);
    }
  }

  // Whether a phrase may count by this one word. Among thousands of synonyms, many a name is like one, and a
  // word that is taken for a trade finds no provider.
  bool can_stand_alone(const Touch& touch, const Lexicon::Phrase& phrase) const {
    const TypedWord& typed = typed_[touch.word];
    const std::size_t letters = typed.plain.size();
    const bool is_leading = phrase.is_leading && !question_.is_wary;
    // No sentence ends in a stop word, so that is another word without its accent.
    if (has(weak_, touch.word))
      return typed.word.kind == Word::Kind::stop && touch.word + 1U == typed_.size() &&
             typed_.unfinished == 0;
    if (touch.is_completion) {
      return is_leading
                 ? letters >= kShortestCompleted
                 : letters >= kShortestMisspelt && !lexicon_.analyzer_->begins_personal_name(typed.plain);
    }
    if (touch.likeness <= Likeness::sound || (is_leading && letters >= kShortestStemmed)) return true;
    const bool is_sentence =
        typed_.size() > 3 || std::ranges::contains(typed_.words, Word::Kind::filler,
                                                   [](const TypedWord& each) { return each.word.kind; });
    if (touch.likeness == Likeness::stem && is_sentence) return true;
    return unknown_words_ == 0 && (std::popcount(meaningful_) > 1 || is_sentence ||
                                   (letters >= kLongWord && touch.likeness < Likeness::two_typos));
  }

  // The words of a phrase are mostly said together.
  bool has_gaps(WordSet words) const {
    for (auto i = static_cast<std::size_t>(std::countr_zero(words)); std::cmp_less(i, std::bit_width(words));
         ++i) {
      if (!has(words, i) && typed_[i].word.kind != Word::Kind::stop) return true;
    }
    return false;
  }

  // Each word of the phrase takes the surest typed word that is still free.
  void credit_phrase(std::span<Touch> touches, std::vector<Credit>& credits) {
    const Lexicon::Phrase& phrase = lexicon_.phrases_[touches[0].phrase];
    WordSet words = 0;
    std::uint32_t positions = 0;
    const auto rest = std::ranges::remove_if(touches, [&](const Touch& touch) {
      if (has(words, touch.word) || has(positions, touch.position)) return true;
      words |= word_at(touch.word);
      positions |= 1U << touch.position;
      return false;
    });
    touches = touches.first(touches.size() - rest.size());
    const auto is_weak = [&](const Touch& touch) { return touch.is_completion || has(weak_, touch.word); };
    if (touches.size() < phrase.word_count)
      touches = touches.first(touches.size() - std::ranges::remove_if(touches, is_weak).size());
    if (touches.empty() || (touches.size() == 1 && !can_stand_alone(touches[0], phrase))) return;
    if (touches.size() == phrase.word_count) common_ |= words;

    double matched = 0;
    for (const Touch& touch : touches) matched += touch.certainty * touch.weight;
    const double coverage = std::min(1.0, matched / phrase.weight + 1e-6);
    // Of two phrases that an unfinished word may become, a trade's name is the likelier.
    const double share =
        coverage * coverage * (phrase.is_name ? 1 : 0.999) * (has_gaps(words) ? kShareWithGaps : 1);
    for (const Touch& touch : touches) {
      credits.push_back({lexicon_.trades_[phrase.trade].whole_category, phrase.trade, touch.word,
                         touch.certainty * touch.weight * share, matched * share, coverage});
    }
  }

  // By category, the strongest phrases first.
  std::vector<Credit> gather() {
    std::ranges::sort(touches_, {},
                      [](const Touch& t) { return std::tuple(t.phrase, -t.certainty, t.word, t.position); });
    std::vector<Credit> credits;
    for (const auto touches :
         touches_ | std::views::chunk_by([](const Touch& a, const Touch& b) { return a.phrase == b.phrase; }))
      credit_phrase(touches, credits);
    std::ranges::sort(credits, {},
                      [](const Credit& c) { return std::tuple(c.category, -c.of_phrase, c.trade); });
    return credits;
  }

  // A word after "in" more likely says where than what.
  std::array<double, kMaxTypedWords> emphases() const {
    std::array<double, kMaxTypedWords> emphasis{};
    bool has_subject = false;
    bool is_setting = false;
    for (std::size_t i = 0; i < typed_.size(); ++i) {
      for (const Language* language : lexicon_.analyzer_->languages())
        is_setting =
            is_setting || (has_subject && std::ranges::contains(language->before_setting, typed_[i].plain));
      has_subject = has_subject || !has(weak_, i);
      emphasis[i] = is_setting ? kSettingWeight : 1;
    }
    return emphasis;
  }

  // The best first.
  std::vector<Choice> choose(const std::vector<Credit>& all_credits) const {
    const std::array<double, kMaxTypedWords> emphasis = emphases();
    std::vector<Choice> choices;
    for (const auto credits : all_credits | std::views::chunk_by([](const Credit& a, const Credit& b) {
                                return a.category == b.category;
                              })) {
      const double coverage = std::ranges::max(credits, {}, &Credit::coverage).coverage;
      // Part of a phrase is enough only among words that are mostly the catalog's.
      if (coverage < kLeastConfidence ||
          (coverage < kSurePhrase && 3 * unknown_words_ >= std::popcount(meaningful_)))
        continue;
      std::array<double, kMaxTypedWords> values{};
      WordSet words = 0;
      for (const Credit& credit : credits) {
        values[credit.word] = std::max(values[credit.word], credit.value);
        words |= word_at(credit.word);
      }
      // One word of longer phrases says little, unless they are several and no other category has it.
      if (coverage < kWholePhrase && std::has_single_bit(words) &&
          (question_.is_wary || credits.size() < kUsesOfCommonWord || weights_[credits.front().word] < 1))
        continue;
      double explained = 0;
      double typed_weight = 0;
      for (std::size_t i = 0; i < typed_.size(); ++i) {
        explained += emphasis[i] * values[i];
        if (has(meaningful_ | words, i))
          typed_weight += emphasis[i] * (certainties_[i] > 0 ? weights_[i] : kUnknownWordWeight);
      }
      const double confidence = coverage * std::sqrt(std::min(1.0, explained / typed_weight));
      if (confidence >= kLeastConfidence && is_wanted(credits.front().category))
        choose_within(credits, {credits.front().category, confidence, words}, choices);
    }
    std::ranges::sort(choices, {},
                      [](const Choice& choice) { return std::pair(-choice.confidence, choice.trade); });
    return choices;
  }

  // A subcategory is named only if the words single it out; otherwise the whole category is safer.
  static void choose_within(std::span<const Credit> credits, Choice category, std::vector<Choice>& choices) {
    std::vector<const Credit*> parts;
    for (const Credit& credit : credits) {
      if (credit.trade != credit.category && credit.coverage >= kWholePhrase && parts.size() < kMaxMeanings &&
          !std::ranges::contains(parts, credit.trade, &Credit::trade))
        parts.push_back(&credit);
    }
    const bool is_clear =
        parts.size() == 1 || (parts.size() > 1 && parts[0]->of_phrase > 1.01 * parts[1]->of_phrase);
    choices.push_back({is_clear ? parts[0]->trade : category.trade, category.confidence, category.words});
    for (const Credit* part : parts | std::views::drop(is_clear ? 1 : 0))
      choices.push_back(
          {part->trade, 0.9 * category.confidence * part->of_phrase / parts[0]->of_phrase, category.words});
  }

  // So that each phrase finds its own trade, whatever its words are like.
  std::optional<Choice> exact_phrase() const {
    for (const WordSet words : {question_.words, question_.words & ~question_.of_intents}) {
      std::string spellings;
      for (std::size_t i = 0; i < typed_.size(); ++i) {
        if (has(words, i)) spellings.append(typed_[i].word.spelling).push_back(' ');
      }
      const auto found = lexicon_.phrases_by_words_.find(spellings);
      if (words != 0 && found != lexicon_.phrases_by_words_.end() &&
          is_wanted(lexicon_.phrases_[found->second].trade))
        return Choice{lexicon_.phrases_[found->second].trade, 1, words};
      if (question_.of_intents == 0) break;
    }
    return std::nullopt;
  }

  const Lexicon& lexicon_;
  const TypedWords& typed_;
  const Lexicon::Question& question_;
  const WordSet weak_;  // These count only where they complete a phrase.
  const WordSet meaningful_;
  std::vector<Touch> touches_;
  int unknown_words_ = 0;
  WordSet common_ = 0;  // Several phrases have each, or it is of one that was typed whole.
  std::array<double, kMaxTypedWords> certainties_{};  // Of each typed word's surest match,
  std::array<double, kMaxTypedWords> weights_{};      // and that match's weight.
};

Lexicon::Reading Lexicon::read(const TypedWords& typed, const Question& question) const {
  return is_empty() || question.words == 0 ? Reading() : PhraseReader(*this, typed, question).read();
}

}  // namespace cerca::words
