#include "words/catalog_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "text/fold.h"
#include "words/analyzer.h"

namespace cerca::words {
namespace {

constexpr std::size_t kMostWordsTyped = 12;

struct Claim {
  std::string_view synonym;
  const config::CatalogEntry* entry;
};

std::string name_of(const config::CatalogEntry& entry) {
  return entry.subcategory.empty() ? entry.category : entry.category + " / " + entry.subcategory;
}

// A subcategory may narrow what its whole category has.
bool are_rivals(const config::CatalogEntry& a, const config::CatalogEntry& b, bool is_same_text) {
  if (text::fold(name_of(a)) == text::fold(name_of(b))) return false;
  return is_same_text || text::fold(a.category) != text::fold(b.category) ||
         (!a.subcategory.empty() && !b.subcategory.empty());
}

// What is left of a phrase when its order, plurals and stop words make no difference. Empty if it has no
// words.
std::vector<std::string> gist_of(std::string_view phrase, const Analyzer& analyzer) {
  std::vector<std::string> gist;
  std::vector<std::string> stop_words;
  for (text::WordReader reader = analyzer.read(phrase); reader.next();)
    (analyzer.kind_of(reader.word()) == Word::Kind::stop ? stop_words : gist)
        .push_back(analyzer.sound_of(reader.word()));
  std::ranges::sort(gist);
  return gist.empty() ? stop_words : gist;
}

}  // namespace

std::vector<std::string> faults_of_catalog(const config::Config& config) {
  const Analyzer analyzer(config.words);
  std::vector<std::string> faults;
  std::map<std::vector<std::string>, Claim> claims;
  // Trades of two categories may share a name, so names are only there to be run into.
  for (const config::CatalogEntry& entry : config.catalog) {
    const std::string& name = entry.subcategory.empty() ? entry.category : entry.subcategory;
    claims.try_emplace(gist_of(name, analyzer), name, &entry);
  }
  const auto check = [&](const std::string& synonym, const config::CatalogEntry& entry) {
    const std::vector<std::string> gist = gist_of(synonym, analyzer);
    if (gist.empty()) {
      return faults.push_back(
          fmt::format("the synonym {} of {} can never match, as it has no letters or digits",
                      text::quote(synonym), name_of(entry)));
    }
    if (gist.size() > kMostWordsTyped) {
      return faults.push_back(
          fmt::format("the synonym {} of {} can hardly match, as it has more than {} words",
                      text::quote(synonym), name_of(entry), kMostWordsTyped));
    }
    const Claim& first = claims.try_emplace(gist, synonym, &entry).first->second;
    const bool is_same_text = text::fold_words(first.synonym) == text::fold_words(synonym);
    if (!are_rivals(*first.entry, entry, is_same_text)) return;
    faults.push_back(fmt::format("both {} and {} claim {}{}", name_of(*first.entry), name_of(entry),
                                 text::quote(first.synonym),
                                 is_same_text ? "" : ", which reads as " + text::quote(synonym) + " does"));
  };
  for (const config::CatalogEntry& entry : config.catalog) {
    for (const std::string& synonym : entry.synonyms) check(synonym, entry);
    for (const auto& [language, synonyms] : entry.translations) {
      if (!std::ranges::contains(config.words.languages, language)) continue;
      for (const std::string& synonym : synonyms) check(synonym, entry);
    }
  }
  return faults;
}

}  // namespace cerca::words
