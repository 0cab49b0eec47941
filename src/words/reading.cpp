// Deciding which trade some typed words mean. A phrase of the catalog is evidence for its trade by how much
// of it the words cover; a category gathers the evidence of its trades, each typed word counting once.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "text/fold.h"
#include "text/similar.h"
#include "threads/work_limit.h"
#include "words/lexicon.h"

namespace cerca::words {
namespace {

constexpr std::size_t kMaxWords = 16;
constexpr std::size_t kMaxMeanings = 4;
constexpr double kLikenessByTypos[] = {1, 0.85, 0.7};
constexpr double kUnknownWordWeight = 0.6;
constexpr double kSettingWeight = 0.5;
constexpr double kLeastConfidence = 0.3;
constexpr double kWholePhrase = 0.7;  // The coverage from which a phrase counts as said,
constexpr double kSurePhrase = 0.8;   // and from which it does so even among unknown words.

// Short words are one typo away from too many others.
int typos_allowed(std::string_view sound) { return sound.size() >= 9 ? 2 : sound.size() >= 6 ? 1 : 0; }

using Credits = std::array<float, kMaxWords>;  // What each typed word gives to a trade.

double total(const Credits& credits) { return std::ranges::fold_left(credits, 0.0, std::plus()); }

void raise(Credits& credits, const Credits& other) {
  std::ranges::transform(credits, other, credits.begin(), std::ranges::max);
}

}  // namespace

struct Lexicon::Evidence {
  Number trade;
  Credits credits{};
  double best_phrase = 0;
  double best_coverage = 0;
};

void Lexicon::find_stems(const Word& word, Number position, std::vector<Likeness>& found) const {
  if (const auto exact = stem_numbers_.find(word.stem); exact != stem_numbers_.end()) {
    return found.push_back({exact->second, position, 1});
  }
  // Numbers are never typos of each other.
  int most = std::ranges::any_of(word.sound, text::is_digit) ? 0 : typos_allowed(word.sound);
  if (most == 0) return;
  threads::spend(forms_.size() / 32);
  const std::size_t first = found.size();
  const std::uint64_t letters = letters_of(word.sound);
  const auto length = [](const Form& form) { return std::ssize(form.sound); };
  for (auto form = std::ranges::lower_bound(forms_, std::ssize(word.sound) - most, {}, length);
       form != forms_.end() && length(*form) <= std::ssize(word.sound) + most; ++form) {
    std::uint64_t extra = form->letters & ~letters;
    std::uint64_t missing = letters & ~form->letters;
    for (int i = 0; i < most; ++i) {
      extra &= extra - 1;
      missing &= missing - 1;
    }
    if ((extra | missing) != 0) continue;
    threads::spend(4);
    const int typos = text::edit_distance(word.sound, form->sound, most);
    if (typos > std::min(most, typos_allowed(form->sound))) continue;
    if (typos < most) found.resize(first);
    most = typos;
    if (!std::ranges::contains(found, form->stem, &Likeness::stem))
      found.push_back({form->stem, position, kLikenessByTypos[typos]});
  }
}

// By trade, in order.
std::vector<Lexicon::Evidence> Lexicon::gather(std::span<const Likeness> likenesses) const {
  std::vector<std::pair<Number, const Likeness*>> touches;
  for (const Likeness& likeness : likenesses) {
    const auto sorted = std::ssize(touches);
    threads::spend(3 * stems_[likeness.stem].phrases.size() + touches.size() / 8);
    for (const Number phrase : stems_[likeness.stem].phrases) touches.emplace_back(phrase, &likeness);
    std::inplace_merge(touches.begin(), touches.begin() + sorted, touches.end());
  }
  std::vector<Evidence> evidence;
  for (const auto same_phrase :
       touches | std::views::chunk_by([](auto& a, auto& b) { return a.first == b.first; })) {
    const Phrase& phrase = phrases_[same_phrase.front().first];
    Credits credits{};
    for (const auto& [number, likeness] : same_phrase)
      credits[likeness->word] = static_cast<float>(likeness->value * stems_[likeness->stem].weight);
    const double matched = total(credits);
    const double coverage = std::min(1.0, matched / phrase.weight + 1e-6);
    for (float& credit : credits) credit *= static_cast<float>(coverage * coverage);
    if (evidence.empty() || evidence.back().trade != phrase.trade) evidence.push_back({phrase.trade});
    raise(evidence.back().credits, credits);
    evidence.back().best_phrase = std::max(evidence.back().best_phrase, matched * coverage * coverage);
    evidence.back().best_coverage = std::max(evidence.back().best_coverage, coverage);
  }
  return evidence;
}

Reading Lexicon::read(std::string_view text, std::string_view category) const {
  threads::spend(2 * text.size());
  std::vector<Word> words = significant_words(text);
  words.resize(std::min(words.size(), kMaxWords));
  std::vector<Likeness> likenesses;
  double typed_weight = 0;
  std::size_t unknown_words = 0;
  std::array<double, kMaxWords> emphasis{};
  for (Number i = 0; i < words.size(); ++i) {
    const std::size_t before = likenesses.size();
    find_stems(words[i], i, likenesses);
    const bool is_known = likenesses.size() > before;
    unknown_words += is_known ? 0 : 1;
    emphasis[i] = words[i].is_setting ? kSettingWeight : 1;
    typed_weight += emphasis[i] * (is_known ? stems_[likenesses[before].stem].weight : kUnknownWordWeight);
  }

  std::vector<Evidence> evidence = gather(likenesses);
  const auto category_of = [&](const Evidence& e) { return trades_[e.trade].whole_category; };
  if (!category.empty()) {
    const auto wanted = trade_numbers_.find(text::fold(category) + '\0');
    std::erase_if(evidence, [&](const Evidence& e) {
      return wanted == trade_numbers_.end() || category_of(e) != wanted->second;
    });
  }
  std::vector<const Evidence*> ordered(std::from_range,
                                       evidence | std::views::transform([](auto& e) { return &e; }));
  std::ranges::sort(
      ordered, {}, [&](const Evidence* e) { return std::tuple(category_of(*e), -e->best_phrase, e->trade); });

  std::vector<std::pair<double, Number>> ranked;
  for (const auto trades :
       ordered | std::views::chunk_by([&](auto* a, auto* b) { return category_of(*a) == category_of(*b); })) {
    Credits credits{};
    for (const Evidence* e : trades) raise(credits, e->credits);
    const double explained = std::min(
        1.0, std::inner_product(credits.begin(), credits.end(), emphasis.begin(), 0.0) / typed_weight);
    const double coverage = std::ranges::max(trades, {}, &Evidence::best_coverage)->best_coverage;
    const double confidence = coverage * std::sqrt(explained);
    // Part of a phrase is enough only among words that are mostly the catalog's.
    if (confidence < kLeastConfidence || (coverage < kSurePhrase && 3 * unknown_words >= words.size()))
      continue;
    // A subcategory is named only if the words single it out; otherwise the whole category is safer.
    auto parts = trades | std::views::filter([&](const Evidence* e) {
                   return e->trade != category_of(*e) && e->best_coverage >= kWholePhrase;
                 });
    const Evidence* best = parts.empty() ? nullptr : parts.front();
    const bool is_tied =
        best != nullptr && std::ranges::count(parts, best->best_phrase, &Evidence::best_phrase) > 1;
    ranked.emplace_back(-confidence, best == nullptr || is_tied ? category_of(*trades.front()) : best->trade);
    for (const Evidence* e : parts | std::views::drop(is_tied ? 0 : 1)) {
      ranked.emplace_back(-0.9 * confidence * e->best_phrase / best->best_phrase, e->trade);
    }
  }
  std::ranges::sort(ranked);

  Reading reading;
  for (const auto& [negated, trade] : ranked | std::views::take(kMaxMeanings)) {
    reading.meanings.push_back({trades_[trade].category, trades_[trade].subcategory, -negated});
  }
  reading.is_complete = !ranked.empty() && -ranked[0].first > 0.999;
  return reading;
}

}  // namespace cerca::words
