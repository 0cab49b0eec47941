#pragma once

#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cerca/error.h"

// The compact form of stored records, log batches and cursors. A type joins in with one function, found by
// argument-dependent lookup, that serves both directions:
//
//   void fields(auto& io, Is<Place> auto& place) { io(place.lat, place.lon); }
//
// The order of its fields is the format: stores depend on it.
namespace cerca::codec {

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

class Writer {
 public:
  explicit Writer(std::string& out) : out_(out) {}

  void operator()(const auto&... values) {
    ++depth_;
    (put(values), ...);
    if (--depth_ == 0) flush();
  }

 private:
  void flush() { out_.append(pending_, std::exchange(size_, 0)); }
  void put_bytes(const void* bytes, std::size_t count) {
    if (size_ + count > sizeof pending_) [[unlikely]] {
      flush();
      out_.append(static_cast<const char*>(bytes), count);
    } else if (count > 0) {
      std::memcpy(pending_ + size_, bytes, count);
      size_ += count;
    }
  }
  void put_varint(std::uint64_t value) {
    if (size_ + kLongestVarint > sizeof pending_) [[unlikely]]
      flush();
    std::size_t at = size_;
    for (; value >= 0x80; value >>= 7) pending_[at++] = static_cast<char>(value | 0x80);
    pending_[at] = static_cast<char>(value);
    size_ = at + 1;
  }
  void put_raw(const auto& value) { put_bytes(&value, sizeof value); }

  void put(std::unsigned_integral auto value) { put_varint(value); }
  void put(std::signed_integral auto value) {
    put_varint(static_cast<std::uint64_t>(value) << 1 ^ (value < 0 ? ~0ULL : 0));
  }
  void put(float value) { put_raw(value); }
  // Most doubles here are counts and prices: whole numbers take a varint, and 0 announces eight raw bytes.
  void put(double value) {
    const bool is_whole = !std::signbit(value) && value < 0x1p48 &&
                          value == static_cast<double>(static_cast<std::int64_t>(value));
    put_varint(is_whole ? static_cast<std::uint64_t>(value) + 1 : 0);
    if (!is_whole) put_raw(value);
  }
  void put(std::string_view text) {
    put_varint(text.size());
    put_bytes(text.data(), text.size());
  }
  void put(const std::string& text) { put(std::string_view(text)); }
  template <class Clock, class Duration>
  void put(const std::chrono::time_point<Clock, Duration>& time) {
    put(time.time_since_epoch().count());
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T, std::size_t kSize>
  void put(const std::array<T, kSize>& values) {
    if constexpr (std::same_as<T, float>) return put_raw(values);
    for (const T& value : values) put(value);
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put_varint(values.size());
    for (const T& value : values) put(value);
  }
  template <class T>
    requires std::is_enum_v<T>
  void put(T value) {
    put_varint(static_cast<std::uint64_t>(value));
  }
  template <class T>
    requires std::is_class_v<T>
  void put(const T& value) {
    fields(*this, value);
  }

  static constexpr std::size_t kLongestVarint = 10;

  std::string& out_;
  int depth_ = 0;
  // A string's own append costs more than the few bytes of a field.
  std::size_t size_ = 0;
  char pending_[2048];
};

// Reads into what it is given, and so reuses that memory. A string_view points into the bytes.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }
  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

 private:
  [[noreturn]] static void fail() { throw Error("damaged_record"); }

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

  template <class T>
    requires std::unsigned_integral<T> || std::is_enum_v<T>
  void get(T& value) {
    value = static_cast<T>(varint());
  }
  template <std::signed_integral T>
  void get(T& value) {
    const std::uint64_t zigzag = varint();
    value = static_cast<T>(zigzag >> 1 ^ (0 - (zigzag & 1)));
  }
  void get(float& value) { get_raw(value); }
  void get(double& value) {
    const std::uint64_t whole = varint();
    value = static_cast<double>(whole - 1);
    if (whole == 0) get_raw(value);
  }
  void get(std::string_view& text) { text = take(varint()); }
  void get(std::string& text) { text = take(varint()); }
  template <class Clock, class Duration>
  void get(std::chrono::time_point<Clock, Duration>& time) {
    typename Duration::rep count = 0;
    get(count);
    time = std::chrono::time_point<Clock, Duration>(Duration(count));
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (varint() == 0) return value.reset();
    get(value ? *value : value.emplace());
  }
  template <class T, std::size_t kSize>
  void get(std::array<T, kSize>& values) {
    if constexpr (std::same_as<T, float>) return get_raw(values);
    for (T& value : values) get(value);
  }
  template <class T>
  void get(std::vector<T>& values) {
    const std::uint64_t size = varint();
    if (size > rest_.size()) fail();
    values.resize(size);
    for (T& value : values) get(value);
  }
  template <class T>
    requires std::is_class_v<T>
  void get(T& value) {
    fields(*this, value);
  }

  std::string_view rest_;
};

std::string encode(const auto&... values) {
  std::string bytes;
  Writer writer(bytes);
  writer(values...);
  return bytes;
}

template <class T>
T decode(std::string_view bytes) {
  T value{};
  Reader reader(bytes);
  reader(value);
  return value;
}

}  // namespace cerca::codec
