#pragma once

#include <string>

namespace cerca::text {

struct Decoded {
  std::string text;  // UTF-8, with no byte-order mark.
  std::string encoding;
};

// A file's bytes as text: Unicode if it has a byte-order mark or is valid UTF-8, else Windows-1252. Under 2
// GB.
Decoded decode(std::string bytes);

}  // namespace cerca::text
