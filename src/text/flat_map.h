#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>
#include <string_view>

namespace cerca::text {

struct QuickHash : boost::hash<std::string_view> {
  using is_transparent = void;
  using is_avalanching = std::true_type;
};

// Like Map and quicker, but its entries move as it grows.
template <class Value>
using FlatMap = boost::unordered_flat_map<std::string, Value, QuickHash, std::equal_to<>>;

}  // namespace cerca::text
