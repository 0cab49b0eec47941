#pragma once

#include <span>
#include <string>
#include <vector>

#include "cerca/search.h"
#include "words/typed_words.h"

namespace cerca::words {

// Finds neighbourhoods by what people call them.
class Places {
 public:
  Places(std::vector<NamedPlace> places, const Analyzer& analyzer);

  struct Mention {
    const NamedPlace* place;
    std::size_t end;  // Of its words.
  };
  // The longest name that starts at `position`. Of namesakes, the one nearest to `near`.
  std::optional<Mention> at(const TypedWords& typed, std::size_t position, Place near) const;

 private:
  struct Named {
    bool is_whole_name = false;
    std::vector<std::uint32_t> places;
  };

  bool is_left_out(std::string_view plain_word, Word::Kind kind, bool is_leading) const;
  void add(std::string_view name, std::uint32_t place, bool is_whole_name, const Analyzer& analyzer);

  std::vector<NamedPlace> places_;
  std::vector<std::string_view> prefixes_;
  std::vector<std::string_view> suffixes_;
  text::Map<Named> by_words_;  // Run together, without stop words or prefixes.
  std::size_t longest_key_ = 0;
};

}  // namespace cerca::words
