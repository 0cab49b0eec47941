#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/hash.h"
#include "words/stemmer.h"

namespace cerca::words {

// A few words that say when, or how much, rather than what.
struct Cue {
  enum class Kind : std::uint8_t {
    now,
    cheap,
    best,
    nothing,  // Such as "not urgent".
    days_ahead,
    weekdays,  // Monday is 0.
    month,
    hours_of_day,
    before_hour,
    after_hour,  // With the hours that it allows, such as  12 to 24 for "pm" and 18 to 30 for "at night".
    more_minutes,
    past,  // A time that follows is when something happened.
    ceiling,
    number,
    multiplier,
    half_more,
    currency,
    before_place,
  };
  Kind kind{};
  std::vector<std::string> words;
  bool must_be_last = false;
  int from = 0;  // Its value, or the start of its span.
  int to = 0;
};

// All that cerca knows of a language. It comes from a file in languages/, whose README explains each part.
struct Language {
  struct Sound {
    std::string letters;
    std::string sound;
    std::string only_before;  // If it is not empty, one of these letters must follow.
  };

  // Itself, unless it is an irregular form.
  std::string_view regular_form(std::string_view word) const;
  std::string stem_of(std::string_view word) const;
  std::string singular_of(std::string_view word) const;
  // Not a diminutive either.
  std::string base_of(std::string_view word) const;
  // How `part` sounds. If it is the start of `word`, the letters that follow it there are heeded.
  std::string sound_of(std::string_view part, std::string_view word) const;

  std::string code;
  std::string kept_letters;
  std::vector<std::string> stop_words;
  std::vector<std::string> fillers;
  std::vector<std::string> personal_names;
  std::vector<std::string> before_setting;
  std::vector<std::string> place_prefixes;
  std::vector<std::string> place_suffixes;
  std::vector<Cue> cues;
  std::array<std::vector<Sound>, 27> sounds;  // By their first letter.
  text::Map<std::string> irregular_forms;     // Each with the regular word that it is stemmed as.
  text::Map<std::string> irregular_stems;
  Stemmer stemmer;
  std::vector<std::size_t> stem_steps;
  std::vector<std::size_t> singular_steps;
  std::vector<std::size_t> base_steps;
};

// One of config::kLanguages. It is read when first asked for.
const Language& language_named(std::string_view code);

}  // namespace cerca::words
