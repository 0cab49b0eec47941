#include "words/spanish.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <unordered_set>

#include "text/fold.h"

namespace cerca::words {
namespace {

bool is_filler(std::string_view word) {
  static const std::unordered_set<std::string_view> fillers = std::ranges::to<std::unordered_set>(text::split(
      "a al algo domicilio cali alguien algun alguna ante aqui ahora asi ayuda ayude ayudar barato barata "
      "bien buen buena buenas bueno buenos busco buscando buscar cerca como con confiable cotizacion "
      "cotizar cual cuando cuanto cuesta de del desde donde e economica economico el ella en entre era es "
      "esa ese eso esta estan este esto estoy favor fue gracias ha haga hagan hace hacer han hay hola hoy "
      "la las le les lo los mas me mi mis mucha mucho muchas muchos muy necesita necesitamos necesito no "
      "nos nuestra nuestro o pa para pero por porfa precio pueda puede q que quien quiero quisiera rapido "
      "requiero se sepa servicio servicios si sobre solicito son su sus te tengo tiene tienen toda todas "
      "todo todos tu un una unas uno unos urgencia urgente va vale venga y ya yo an and for i in my near "
      "need of the to",
      " "));
  return fillers.contains(word);
}

std::string sound_of(std::string_view word) {
  std::string sound;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const char next = i + 1 < word.size() ? word[i + 1] : ' ';
    const bool before_e_or_i = next == 'e' || next == 'i';
    char letter = word[i];
    switch (letter) {
      case 'c': letter = next == 'h' ? 'c' : before_e_or_i ? 's' : 'k'; break;
      case 'g': letter = before_e_or_i ? 'j' : 'g'; break;
      case 'l':
        letter = next == 'l' ? 'y' : 'l';
        i += next == 'l' ? 1 : 0;
        break;
      case 'q':
        letter = 'k';
        i += next == 'u' ? 1 : 0;
        break;
      case 'v': letter = 'b'; break;
      case 'z': letter = 's'; break;
      case 'h': continue;
      default: break;
    }
    if (sound.empty() || sound.back() != letter || letter == 'r' || word[i] == 'z' || text::is_digit(letter))
      sound.push_back(letter);
  }
  return sound;
}

std::string stem_of(std::string_view word) {
  constexpr std::size_t kShortestStem = 3;
  // As they sound, the longest first. Endings that make another noun (-dor, -ero) stay: a "lavadora" is not
  // "lavar".
  constexpr std::string_view kEndings[] = {"amiento", "imiento", "asion", "iendo", "ieron", "arla", "arle",
                                           "arlo",    "arme",    "ando",  "aron",  "aba",   "ada",  "ado",
                                           "ida",     "ido",     "ita",   "ito",   "an",    "ar",   "en",
                                           "er",      "ia",      "io",    "ir",    "a",     "e",    "o"};
  const auto cut = [&](std::string_view ending) {
    // "Plomería" is the trade of a "plomero", but a "copia" is no "copa".
    const std::size_t shortest = ending == "ia" || ending == "io" ? kShortestStem + 2 : kShortestStem;
    const bool can = word.size() >= ending.size() + shortest && word.ends_with(ending);
    if (can) word.remove_suffix(ending.size());
    return can;
  };
  if (!cut("es")) cut("s");
  std::ignore = std::ranges::any_of(kEndings, cut);
  return std::string(word);
}

}  // namespace

std::vector<Word> significant_words(std::string_view text) {
  const std::string folded = text::fold_words(text);
  std::vector<Word> words;
  bool is_setting = false;
  for (const std::string_view word : text::split(folded, " ")) {
    is_setting = is_setting || (!words.empty() && (word == "en" || word == "al"));
    if (is_filler(word)) continue;
    std::string sound = sound_of(word);
    std::string stem = stem_of(sound);
    if (!stem.empty() && !std::ranges::contains(words, stem, &Word::stem))
      words.push_back({std::move(sound), std::move(stem), is_setting});
  }
  return words;
}

}  // namespace cerca::words
