#include "text/hash.h"

#include <boost/hash2/xxhash.hpp>

namespace cerca::text {

std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed) {
  boost::hash2::xxhash_64 hash(seed);
  hash.update(bytes.data(), bytes.size());
  return hash.result();
}

}  // namespace cerca::text
