// Reads the files in languages/.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "text/assert.h"
#include "text/fold.h"
#include "text/names.h"
#include "words/language.h"

namespace cerca::words {
namespace {

using Json = nlohmann::ordered_json;

constexpr unsigned char kSpanish[] = {
#embed "languages/es.json"
};
constexpr unsigned char kEnglish[] = {
#embed "languages/en.json"
};
constexpr unsigned char kPortuguese[] = {
#embed "languages/pt.json"
};

constexpr text::Names<Cue::Kind, 18> kCueNames{
    "now",     "cheap",        "best",        "nothing",    "days_ahead",   "weekdays",
    "month",   "hours_of_day", "before_hour", "after_hour", "more_minutes", "past",
    "ceiling", "number",       "multiplier",  "half_more",  "currency",     "before_place"};

// From a text, or from a list of texts that is only there to keep lines short.
std::vector<std::string> items_of(const Json& texts, std::string_view separator = " ") {
  std::vector<std::string> items;
  for (const Json& line : texts) {
    for (const std::string_view item : text::split(line.get_ref<const std::string&>(), separator))
      items.emplace_back(item);
  }
  return items;
}

std::vector<std::string> items_at(const Json& object, const char* key) {
  return items_of(object.value(key, Json()));
}

Stemmer::Position position_in(const Json& object, const Json& name) {
  if (name.is_null()) return std::nullopt;
  CERCA_ASSERT(object.contains(name));
  return static_cast<std::size_t>(std::distance(object.begin(), object.find(name)));
}

Stemmer::Step read_step(const Json& in, const Json& stemmer) {
  const auto region = [&](const Json& of, const char* key) {
    return position_in(stemmer["regions"], of.value(key, Json()));
  };
  const auto step_named = [&](const Json& of, const char* key) {
    return position_in(stemmer["steps"], of.value(key, Json()));
  };
  Stemmer::Step step{.within_region = region(in, "within"),
                     .then = step_named(in, "then"),
                     .otherwise = step_named(in, "else")};
  for (const Json& each : in["rules"]) {
    Stemmer::Rule rule{.replacement = each.value("to", ""),
                       .in_region = region(each, "in"),
                       .starts_region = region(each, "starts"),
                       .after = items_at(each, "after"),
                       .after_in_region = region(each, "after_in"),
                       .unless_after = items_at(each, "unless_after"),
                       .then = step_named(each, "then")};
    if (!each.contains("endings")) {
      for (std::vector<Stemmer::Rule>& rules : step.rules) rules.push_back(rule);
    }
    for (const std::string& ending : items_at(each, "endings")) {
      rule.ending = ending;
      if (each.value("keep", false)) rule.replacement = ending;
      step.rules_for(ending.back()).push_back(rule);
    }
  }
  for (std::vector<Stemmer::Rule>& rules : step.rules)
    std::ranges::stable_sort(rules, std::greater(),
                             [](const Stemmer::Rule& rule) { return rule.ending.size(); });
  return step;
}

void read_stemmer(const Json& in, Language& language) {
  Stemmer& stemmer = language.stemmer;
  for (const auto& [name, value] : in["classes"].items()) {
    const std::string_view letters = value.get_ref<const std::string&>();
    std::bitset<256>& members = stemmer.classes[static_cast<std::size_t>(name[0] - 'A')];
    for (const char letter : letters) members.set(static_cast<unsigned char>(letter));
    if (letters.starts_with('^')) members.flip();
  }
  for (const Json marks = in.value("marks", Json()); const auto& [letter, after] : marks.items())
    stemmer.marks.push_back({letter[0], items_of(after)});
  for (const Json& region : in["regions"]) {
    stemmer.regions.push_back(
        region.is_object()
            ? Stemmer::Region{items_at(region, "patterns"), position_in(in["regions"], region["after"])}
            : Stemmer::Region{items_of(region)});
  }
  for (const Json& step : in["steps"]) stemmer.steps.push_back(read_step(step, in));
  for (const auto& [key, steps] : {std::pair{"stem", &language.stem_steps},
                                   {"singular", &language.singular_steps},
                                   {"base", &language.base_steps}}) {
    for (const std::string& name : items_at(in, key))
      steps->push_back(position_in(in["steps"], name).value());
  }
  language.irregular_stems = in.value("exceptions", text::Map<std::string>());
}

void add_cues(Cue cue, const Json& phrases, Language& language) {
  for (std::string& phrase : items_of(phrases, ",")) {
    cue.must_be_last = std::erase(phrase, '$') > 0;
    cue.words = items_of(phrase);
    language.cues.push_back(cue);
  }
}

void read_cues(const Json& in, Language& language) {
  for (const auto& [name, entries] : in.items()) {
    const Cue::Kind kind = kCueNames.parse(name, "cues");
    if (!entries.is_object()) {
      add_cues({kind}, entries, language);
      continue;
    }
    for (const auto& [value, phrases] : entries.items()) {
      const std::vector<std::string> ends = items_of(value, "-");
      add_cues({.kind = kind, .from = std::stoi(ends.front()), .to = std::stoi(ends.back())}, phrases,
               language);
    }
  }
}

Language read_language(std::string code, std::span<const unsigned char> file) {
  const Json in = Json::parse(file.begin(), file.end());
  Language language{.code = std::move(code),
                    .kept_letters = in.value("kept_letters", ""),
                    .stop_words = items_at(in, "stop_words"),
                    .fillers = items_at(in, "fillers"),
                    .personal_names = items_at(in, "personal_names"),
                    .before_setting = items_at(in, "before_setting"),
                    .place_prefixes = items_at(in, "place_prefixes"),
                    .place_suffixes = items_at(in, "place_suffixes")};
  read_cues(in["cues"], language);
  for (const Json& rule : in["sounds"]) {
    const Language::Sound sound{rule[0], rule[1], rule.size() > 2 ? rule[2] : ""};
    language.sounds[Stemmer::Step::slot_of(sound.letters[0])].push_back(sound);
  }
  for (const auto& [regular, forms] : in["irregular"].items()) {
    for (const std::string& form : items_of(forms)) language.irregular_forms[form] = regular;
  }
  read_stemmer(in["stemmer"], language);
  return language;
}

template <const auto& kFile>
const Language& read_once(std::string_view code) {
  static const Language language = read_language(std::string(code), kFile);
  return language;
}

}  // namespace

const Language& language_named(std::string_view code) {
  constexpr std::pair<std::string_view, const Language& (*)(std::string_view)> kFiles[] = {
      {"es", read_once<kSpanish>}, {"en", read_once<kEnglish>}, {"pt", read_once<kPortuguese>}};
  const auto* file = std::ranges::find(kFiles, code, [](const auto& each) { return each.first; });
  CERCA_ASSERT(file != std::end(kFiles));
  return file->second(code);
}

}  // namespace cerca::words
