#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

// The compact form of stored records, log batches and cursors. writer.h writes it, and reader.h reads it.
//
// Numbers are varints, texts and lists begin with their size, and a struct is a *record*: its size, then a
// tag and a value for each field. A reader skips the tags that it does not know, and gives a field that is
// absent its default, so records can grow. A struct joins in with one function, found by argument-dependent
// lookup, that serves both directions:
//
//   void fields(auto& io, codec::Is<Priors> auto& priors) {
//     io(1, priors.mean);
//     io(2, priors.weight, 3.0);  // Its default, where that is not zero or empty.
//   }
//
// Tags rise from line to line. Once released, a tag keeps its type and its default, and is never used again.
namespace cerca::codec {

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

// The low bits of a field's key, which say how to step over its value. The rest is its tag.
enum Wire : std::uint8_t { kVarint, kFourBytes, kEightBytes, kSized };
inline constexpr int kWireBits = 2;

template <class T>
concept Whole = std::integral<T> || std::is_enum_v<T> || requires(T time) { time.time_since_epoch(); };

template <class T>
concept Text = std::same_as<T, std::string> || std::same_as<T, std::string_view>;

template <class T>
concept List = !Text<T> && requires(T list) { list.begin(); };

template <class T>
concept Optional = requires(T value) { value.has_value(); };

}  // namespace cerca::codec
