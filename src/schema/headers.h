#pragma once

#include <string>
#include <string_view>

#include "text/fold.h"

namespace cerca::schema {

// What a file's headers are compared by: "Número de reseñas" and numero_resenas have the same.
inline std::string header_key(std::string_view header) {
  const std::string words = text::fold_words(header);
  std::string key;
  for (const std::string_view word : text::split(words, " ")) {
    if (word != "de" && word != "del") key += word;
  }
  return key;
}

}  // namespace cerca::schema
