#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace cerca::text {

// The same in every process and release: cursors and experiments depend on that.
std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed = 0);

struct TransparentHash : std::hash<std::string_view> {
  using is_transparent = void;
};

// Can be searched by string_view.
template <class Value>
using Map = std::unordered_map<std::string, Value, TransparentHash, std::equal_to<>>;

}  // namespace cerca::text
