#include "words/places.h"

#include <algorithm>

#include "geo/sphere.h"
#include "text/fold.h"

namespace cerca::words {

Places::Places(std::vector<NamedPlace> places, const Analyzer& analyzer) : places_(std::move(places)) {
  for (const Language* language : analyzer.languages()) {
    prefixes_.append_range(language->place_prefixes);
    suffixes_.append_range(language->place_suffixes);
  }
  for (std::uint32_t place = 0; place < places_.size(); ++place) {
    add(places_[place].name, place, true, analyzer);
    // As in "Prados del Limonar - El Refugio".
    for (const std::string_view part : text::split(places_[place].name, "-()/,"))
      add(part, place, false, analyzer);
  }
}

bool Places::is_left_out(std::string_view plain_word, Word::Kind kind, bool is_leading) const {
  return kind == Word::Kind::stop || (is_leading && std::ranges::contains(prefixes_, plain_word));
}

void Places::add(std::string_view name, std::uint32_t place, bool is_whole_name, const Analyzer& analyzer) {
  const auto file_under = [&](const std::string& key, bool is_whole) {
    if (key.empty()) return;
    Named& named = by_words_[key];
    if (is_whole && !std::exchange(named.is_whole_name, true)) named.places.clear();
    if (is_whole == named.is_whole_name) named.places.push_back(place);
    longest_key_ = std::max(longest_key_, key.size());
  };
  std::string key;
  std::size_t before_suffixes = 0;
  for (text::WordReader reader = analyzer.read(name); reader.next();) {
    const std::string plain = analyzer.plain(reader.word());
    if (is_left_out(plain, analyzer.kind_of(reader.word()), key.empty())) continue;
    key += plain;
    if (!std::ranges::contains(suffixes_, plain)) before_suffixes = key.size();
  }
  file_under(key, is_whole_name);
  if (before_suffixes < key.size()) file_under(key.substr(0, before_suffixes), false);
}

std::optional<Places::Mention> Places::at(const TypedWords& typed, std::size_t position, Place near) const {
  std::optional<Mention> longest;
  std::string key;
  for (std::size_t i = position; i < typed.size() && key.size() < longest_key_; ++i) {
    if (is_left_out(typed[i].plain, typed[i].word.kind, key.empty())) continue;
    const auto named = by_words_.find(key += typed[i].plain);
    if (named == by_words_.end()) continue;
    const std::uint32_t nearest = std::ranges::min(named->second.places, {}, [&](std::uint32_t place) {
      return geo::distance_km(geo::to_point(near), geo::to_point(places_[place].center));
    });
    longest = {&places_[nearest], i + 1};
  }
  return longest;
}

}  // namespace cerca::words
