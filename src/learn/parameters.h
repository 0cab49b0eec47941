#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cerca::learn {

// LightGBM's parameters, each under its main name.
using Parameters = std::map<std::string, std::string>;

// From "key=value key=value". Throws if a key is not LightGBM's, which would pass over it in silence.
Parameters parse_parameters(std::string_view text);

}  // namespace cerca::learn
