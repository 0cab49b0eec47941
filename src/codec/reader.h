#pragma once

#include <cstring>
#include <string_view>

#include "cerca/error.h"
#include "codec/bytes.h"

namespace cerca::codec {

// Reads into what it is given, and so reuses that memory. A string_view points into the bytes.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  // One after another, with no tags.
  void operator()(auto&... values) { (get(values), ...); }

  // The size of a list whose items follow.
  std::size_t count() {
    const std::uint64_t size = varint();
    if (size > rest_.size()) fail();
    return size;
  }

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

 private:
  class Fields;

  [[noreturn, gnu::noinline]] static void fail() { throw Error("damaged_record"); }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) fail();
    const std::string_view bytes(rest_.begin(), rest_.begin() + size);
    rest_.remove_prefix(size);
    return bytes;
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    fail();
  }

  void get_raw(auto& value) { take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value); }

  void skip(Wire wire) {
    const std::uint64_t number = wire == kVarint || wire == kSized ? varint() : 0;
    take(wire == kSized ? number : 4UZ * wire);
  }

  template <class T>
  void get_field(Wire wire, T& value) {
    if constexpr (Optional<T>) {
      get_field(wire, value ? *value : value.emplace());
    } else if constexpr (std::same_as<T, double>) {
      if (wire != kVarint && wire != kEightBytes) fail();
      wire == kVarint ? void(value = static_cast<double>(varint())) : get_raw(value);
    } else {
      if (wire != (Whole<T> ? kVarint : std::same_as<T, float> ? kFourBytes : kSized)) fail();
      List<T> ? Reader(take(varint())).get(value) : get(value);
    }
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::signed_integral<T>) {
      const std::uint64_t zigzag = varint();
      value = static_cast<T>(zigzag >> 1 ^ (0 - (zigzag & 1)));
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
      value = static_cast<T>(varint());
    } else if constexpr (Whole<T>) {
      typename T::rep ticks = 0;
      get(ticks);
      value = T(typename T::duration(ticks));
    } else if constexpr (std::same_as<T, float>) {
      get_raw(value);
    } else if constexpr (std::same_as<T, double>) {
      const std::uint64_t whole = varint();
      whole == 0 ? get_raw(value) : void(value = static_cast<double>(whole - 1));
    } else if constexpr (Optional<T>) {
      varint() == 0 ? value.reset() : get(value ? *value : value.emplace());
    } else if constexpr (Text<T>) {
      value = take(varint());
    } else if constexpr (std::same_as<T, std::vector<float>>) {
      value.resize(count());
      const std::string_view bytes = take(value.size() * sizeof(float));
      bytes.copy(reinterpret_cast<char*>(value.data()), bytes.size());
    } else if constexpr (List<T>) {
      if constexpr (requires { value.clear(); }) value.resize(count());
      for (auto& item : value) get(item);
    } else {
      get_record(value);
    }
  }

  template <class T>
  void get_record(T& record);

  std::string_view rest_;
};

// What a record's `fields` function is given. Tags rise in both, so they are matched in one pass.
class Reader::Fields {
 public:
  explicit Fields(std::string_view record) : reader_(record) { advance(); }

  template <class T>
  void operator()(unsigned tag, T& value, const T& by_default = T()) {
    if (!read(tag, value)) value = by_default;
  }

  // A record that is always there, and so needs no default.
  void nested(unsigned tag, auto& record) {
    if (!read(tag, record)) fail();
  }

 private:
  bool read(unsigned tag, auto& value) {
    for (; key_ >> kWireBits < tag; advance()) reader_.skip(wire());
    if (key_ >> kWireBits != tag) return false;
    reader_.get_field(wire(), value);
    advance();
    return true;
  }

  Wire wire() const { return static_cast<Wire>(key_ & ((1U << kWireBits) - 1)); }
  void advance() { key_ = reader_.at_end() ? UINT64_MAX : reader_.varint(); }

  Reader reader_;
  std::uint64_t key_ = 0;
};

template <class T>
void Reader::get_record(T& record) {
  Fields tagged(take(varint()));
  fields(tagged, record);
}

template <class T>
T decode(std::string_view bytes) {
  T value{};
  Reader reader(bytes);
  reader(value);
  return value;
}

}  // namespace cerca::codec
