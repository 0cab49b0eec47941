#include "words/dictionary.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include "text/fold.h"
#include "text/similar.h"
#include "threads/work_limit.h"

namespace cerca::words {
namespace {

// Deletions go by a word's first letters alone, which bounds their number and still misses no match.
constexpr std::size_t kLettersInKey = 12;

std::uint64_t mixed(std::uint64_t hash) { return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15; }

// The keys of `letters` with up to `deletions` of them left out. The last is that of them all.
void for_each_deletion(auto letters, std::uint64_t hash, int deletions, auto& visit) {
  for (std::size_t at = 0; at < letters.size(); ++at) {
    if (deletions > 0) for_each_deletion(letters.substr(at + 1), hash, deletions - 1, visit);
    hash = (hash + static_cast<std::uint64_t>(letters[at])) * 0xc2b2ae3d27d4eb4f;
  }
  visit(mixed(hash));
}

void for_each_spelling_key(std::string_view plain, int deletions, auto&& visit) {
  if (text::is_ascii(plain)) return for_each_deletion(plain.substr(0, kLettersInKey), 0, deletions, visit);
  const std::u32string letters = text::code_points(plain);
  for_each_deletion(std::u32string_view(letters).substr(0, kLettersInKey), 0, deletions, visit);
}

void for_each_key(const Word& word, std::string_view plain, int deletions, auto&& visit) {
  for_each_spelling_key(plain, deletions, visit);
  for (const auto [sound, stem] : word.keys) {
    if (sound != 0) visit(sound);
    if (stem != 0) visit(stem);
  }
}

std::uint64_t head_of(std::string_view word, char padding) {
  std::array<char, sizeof(std::uint64_t)> bytes;
  bytes.fill(padding);
  word.copy(bytes.data(), bytes.size());
  return std::byteswap(std::bit_cast<std::uint64_t>(bytes));
}

int edits_between(std::string_view a, std::string_view b, int most) {
  if (text::is_ascii(a) && text::is_ascii(b)) return text::edit_distance(a, b, most);
  return text::edit_distance(text::code_points(a), text::code_points(b), most);
}

}  // namespace

int typos_allowed(std::string_view plain_spelling) {
  if (std::ranges::any_of(plain_spelling, text::is_digit)) return 0;
  const std::size_t letters = text::utf16_length(plain_spelling);
  return letters >= 9 ? 2 : letters >= 5 ? 1 : 0;
}

Probe::Probe(Word typed, const Analyzer& analyzer, int typos)
    : word(std::move(typed)),
      plain(analyzer.plain(word.spelling)),
      most_typos(std::min(typos, typos_allowed(plain))) {
  if (most_typos == 2) keys.reserve(96);
  for_each_key(word, plain, most_typos, [&](std::uint64_t key) { keys.push_back(key); });
}

Dictionary::Dictionary(std::span<const Word> sorted_words, std::shared_ptr<const Analyzer> analyzer)
    : analyzer_(std::move(analyzer)), term_mask_(std::bit_ceil(sorted_words.size() + 1) - 1) {
  std::vector<std::uint64_t> keys;
  std::vector<std::uint32_t> key_ends;
  starts_.push_back(0);
  for (const Word& word : sorted_words) {
    starts_.push_back(static_cast<std::uint32_t>(letters_.append(word.spelling).size()));
    heads_.push_back(head_of(word.spelling, 0));
    kinds_.push_back(word.kind);
    keys_.append_range(word.keys);
    const std::string plain = analyzer_->plain(word.spelling);
    has_kept_letters_ = has_kept_letters_ || plain != word.spelling;
    for_each_key(word, plain, typos_allowed(plain), [&](std::uint64_t key) { keys.push_back(key); });
    key_ends.push_back(static_cast<std::uint32_t>(keys.size()));
  }

  const int bucket_bits = std::bit_width(keys.size() / 4 + 1);
  bucket_shift_ = 64 - bucket_bits;
  bucket_starts_.resize((1UZ << bucket_bits) + 1);
  for (const std::uint64_t key : keys) ++bucket_starts_[bucket_of(key)];
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  entries_.resize(keys.size());
  for (Term term = 0, at = 0; term < key_ends.size(); ++term) {
    for (; at < key_ends[term]; ++at)
      entries_[--bucket_starts_[bucket_of(keys[at])]] = fingerprint_of(keys[at]) | term;
  }
}

void Dictionary::for_each_filed_under(std::uint64_t key, auto&& visit) const {
  const std::size_t bucket = bucket_of(key);
  for (std::uint32_t at = bucket_starts_[bucket]; at < bucket_starts_[bucket + 1]; ++at) {
    if ((entries_[at] & ~term_mask_) == fingerprint_of(key)) visit(entries_[at] & term_mask_);
  }
}

Likeness Dictionary::compare(const Probe& probe, Term term) const {
  const std::string_view written = spelling(term);
  if (written == probe.word.spelling) return Likeness::same;
  const std::string unaccented = text::is_ascii(written) ? "" : analyzer_->plain(written);
  const std::string_view plain = unaccented.empty() ? written : unaccented;
  if (plain == probe.word.spelling) return Likeness::same;
  if (probe.word.kind == Word::Kind::stop || kinds_[term] == Word::Kind::stop) return Likeness::none;

  // Lists often lack an accent that people type, but a word that has it is the better match.
  const Likeness at_best =
      probe.plain != probe.word.spelling && plain == written ? Likeness::one_typo : Likeness::sound;
  if (plain == probe.plain) return at_best;
  Likeness by_keys = Likeness::none;
  for (const Word::Keys* stored = keys_.data() + term * probe.word.keys.size();
       const auto [sound, stem] : probe.word.keys) {
    if (stem != 0 && stem == stored->stem) by_keys = std::min(by_keys, Likeness::stem);
    if (sound != 0 && sound == stored->sound) by_keys = Likeness::sound;
    ++stored;
  }
  if (by_keys != Likeness::none) return std::max(by_keys, at_best);
  if (probe.most_typos == 0 || std::ranges::any_of(plain, text::is_digit)) return Likeness::none;
  const int edits = edits_between(probe.plain, plain, probe.most_typos);
  return edits > probe.most_typos ? Likeness::none : edits == 1 ? Likeness::one_typo : Likeness::two_typos;
}

Dictionary::Matches Dictionary::find_alike(const Probe& probe) const {
  if (size() == 0) return {};
  threads::spend(1 + probe.keys.size() / 2);
  // Each key waits for memory twice, so all of them wait together.
  for (const std::uint64_t key : probe.keys) __builtin_prefetch(&bucket_starts_[bucket_of(key)]);
  for (const std::uint64_t key : probe.keys)
    __builtin_prefetch(entries_.data() + bucket_starts_[bucket_of(key)]);
  boost::container::small_vector<Term, 64> terms;
  for (const std::uint64_t key : probe.keys) {
    for_each_filed_under(key, [&](Term term) {
      __builtin_prefetch(&starts_[term]);
      __builtin_prefetch(keys_.data() + term * probe.word.keys.size());
      terms.push_back(term);
    });
  }
  threads::spend(2 * terms.size());
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  for (const Term term : terms) __builtin_prefetch(&letters_[starts_[term]]);
  Matches matches;
  for (const Term term : terms) {
    if (const Likeness likeness = compare(probe, term); likeness != Likeness::none)
      matches.push_back({term, likeness});
  }
  return matches;
}

Dictionary::Terms Dictionary::find_same(std::string_view typed) const {
  Terms terms;
  if (size() == 0) return terms;
  const auto take_if_same = [&](Term term) {
    const std::string_view written = spelling(term);
    if ((written == typed ||
         (has_kept_letters_ && written.size() > typed.size() && analyzer_->plain(written) == typed)) &&
        !std::ranges::contains(terms, term))
      terms.push_back(term);
  };
  const auto look_up = [&](std::uint64_t key) { for_each_filed_under(key, take_if_same); };
  text::is_ascii(typed) ? for_each_spelling_key(typed, 0, look_up)
                        : for_each_spelling_key(analyzer_->plain(typed), 0, look_up);
  return terms;
}

TermRange Dictionary::range_of(std::string_view prefix) const {
  const auto first = std::ranges::lower_bound(heads_, head_of(prefix, 0));
  const auto end = std::upper_bound(first, heads_.end(), head_of(prefix, '\xff'));
  const auto terms =
      std::views::iota(static_cast<Term>(first - heads_.begin()), static_cast<Term>(end - heads_.begin()));
  const auto begun = prefix.size() <= sizeof(std::uint64_t)
                         ? std::ranges::subrange(terms)
                         : std::ranges::equal_range(terms, prefix, {}, [&](Term term) {
                             return spelling(term).substr(0, prefix.size());
                           });
  return {*begun.begin(), *begun.end()};
}

// Those of `prefix`, and of it with any of its letters from `from` on accented.
void Dictionary::add_ranges(const std::string& prefix, std::size_t from, Ranges& ranges) const {
  if (const TermRange range = range_of(prefix); range.first != range.end) ranges.push_back(range);
  if (!has_kept_letters_) return;
  for (const auto& [accented, plain] : analyzer_->kept_letters()) {
    for (std::size_t at = from; (at = prefix.find(plain, at)) != std::string::npos; ++at) {
      threads::spend(4);
      const std::string start = prefix.substr(0, at) + accented;
      if (const TermRange range = range_of(start); range.first != range.end)
        add_ranges(start + prefix.substr(at + 1), start.size(), ranges);
    }
  }
}

Dictionary::Ranges Dictionary::find_begun_by(std::string_view prefix) const {
  Ranges ranges;
  add_ranges(std::string(prefix), 0, ranges);
  return ranges;
}

}  // namespace cerca::words
