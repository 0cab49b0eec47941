#include "words/language.h"

#include <algorithm>

#include "text/fold.h"

namespace cerca::words {

std::string_view Language::regular_form(std::string_view word) const {
  const auto found = irregular_forms.find(word);
  return found == irregular_forms.end() ? word : found->second;
}

std::string Language::stem_of(std::string_view word) const {
  if (const auto found = irregular_stems.find(word); found != irregular_stems.end()) return found->second;
  return word.size() <= 2 ? std::string(word) : stemmer.run(std::string(word), stem_steps);
}

std::string Language::singular_of(std::string_view word) const {
  return stemmer.run(std::string(word), singular_steps);
}

std::string Language::base_of(std::string_view word) const {
  return stemmer.run(std::string(word), base_steps);
}

std::string Language::sound_of(std::string_view part, std::string_view word) const {
  if (!word.starts_with(part)) word = part;
  std::string heard;
  for (std::size_t at = 0; at < part.size();) {
    const std::string_view rest = word.substr(at);
    const std::vector<Sound>& candidates = sounds[Stemmer::Step::slot_of(rest[0])];
    const auto rule = std::ranges::find_if(candidates, [&](const Sound& each) {
      return rest.starts_with(each.letters) &&
             (each.only_before.empty() ||
              (rest.size() > each.letters.size() && each.only_before.contains(rest[each.letters.size()])));
    });
    const bool has_rule = rule != candidates.end();
    for (const char sound : has_rule ? rule->sound : rest.substr(0, 1)) {
      if (!heard.ends_with(sound) || !text::is_lower(sound)) heard.push_back(sound);
    }
    at += has_rule ? rule->letters.size() : 1;
  }
  return heard;
}

}  // namespace cerca::words
