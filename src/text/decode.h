#pragma once

#include <string>

namespace cerca::text {

struct Decoded {
  std::string text;  // UTF-8, with no byte-order mark.
  std::string encoding;
};

// A file's bytes, under 2 GB, as text: Unicode if it has a byte-order mark or is UTF-8, else Windows-1252.
Decoded decode(std::string bytes);

}  // namespace cerca::text
