// Prints the stem of each word that it reads, in the language that its argument names.
#include <iostream>

#include "words/language.h"

int main(int /*count*/, char** arguments) {
  const cerca::words::Language& language = cerca::words::language_named(arguments[1]);
  for (std::string word; std::cin >> word;) std::cout << language.stem_of(word) << '\n';
}
