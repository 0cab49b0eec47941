#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

#include "codec/bytes.h"
#include "text/assert.h"

namespace cerca::codec {

// Appends to a string, which is whole again only when the writer is gone.
class Writer {
 public:
  explicit Writer(std::string& out) : out_(out), size_(out.size()) {}
  Writer(const Writer&) = delete;
  ~Writer() { out_.resize(size_); }

  // One after another, with no tags.
  void operator()(const auto&... values) { (put(values), ...); }

 private:
  static constexpr std::size_t kLongestVarint = 10;

  // What a record's `fields` function is given.
  class Fields {
   public:
    explicit Fields(Writer& writer) : writer_(writer) {}

    // A record that is always there, and so needs no default.
    void nested(unsigned tag, const auto& record) { (*this)(tag, record, record); }

    template <class T>
    void operator()(unsigned tag, const T& value, const T& by_default = T()) {
      CERCA_ASSERT(tag > last_tag_);
      last_tag_ = tag;
      if (!is_default(value, by_default)) writer_.put_field(tag, value);
    }

   private:
    template <class T>
    static bool is_default(const T& value, const T& by_default) {
      if constexpr (Optional<T>) {
        return !value.has_value();
      } else if constexpr (std::floating_point<T>) {
        return std::isnan(by_default) ? std::isnan(value) : value == by_default && !std::signbit(value);
      } else if constexpr (Whole<T> || Text<T>) {
        return value == by_default;
      } else if constexpr (requires(T list) { list.clear(); }) {
        return value.empty() && by_default.empty();
      }
      return false;
    }

    Writer& writer_;
    unsigned last_tag_ = 0;
  };

  // A string's own append costs more than the few bytes of a field.
  char* room(std::size_t bytes) {
    if (size_ + bytes > out_.size()) [[unlikely]]
      grow(bytes);
    return out_.data() + size_;
  }

  [[gnu::noinline]] void grow(std::size_t bytes) {
    const std::size_t needed = size_ + bytes;
    const std::size_t size = needed <= out_.capacity() ? out_.capacity() : std::max(2 * needed, 240UZ);
    out_.resize_and_overwrite(size, [size](char*, std::size_t) { return size; });
  }

  void put_bytes(const void* bytes, std::size_t count) {
    if (count > 0) std::memcpy(room(count), bytes, count);
    size_ += count;
  }

  static char* write_varint(char* at, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) *at++ = static_cast<char>(value | 0x80);
    *at = static_cast<char>(value);
    return at + 1;
  }

  void put_varint(std::uint64_t value) {
    char* const start = room(kLongestVarint);
    size_ += static_cast<std::size_t>(write_varint(start, value) - start);
  }

  // Writes the contents first, with one byte left for their size, which is nearly always enough.
  void put_sized(const auto& put_contents) {
    room(1);
    const std::size_t start = ++size_;
    put_contents();
    const std::size_t size = size_ - start;
    if (size >= 0x80) {
      const auto more = static_cast<std::size_t>((std::bit_width(size) - 1) / 7);
      room(more);
      std::memmove(out_.data() + start + more, out_.data() + start, size);
      size_ += more;
    }
    write_varint(out_.data() + start - 1, size);
  }

  // Most doubles here are counts and prices, which a varint holds in a few bytes.
  static bool is_whole(double value) {
    return !std::signbit(value) && value < 0x1p48 &&
           value == static_cast<double>(static_cast<std::int64_t>(value));
  }

  template <class T>
  void put_field(std::uint64_t tag, const T& value) {
    const auto put_key = [&](Wire wire) { put_varint(tag << kWireBits | wire); };
    if constexpr (Optional<T>) {
      put_field(tag, *value);
    } else if constexpr (std::same_as<T, double>) {
      put_key(is_whole(value) ? kVarint : kEightBytes);
      is_whole(value) ? put_varint(static_cast<std::uint64_t>(value)) : put_bytes(&value, sizeof value);
    } else if constexpr (List<T>) {
      put_key(kSized);
      put_sized([&] { put(value); });
    } else {
      put_key(Whole<T> ? kVarint : std::same_as<T, float> ? kFourBytes : kSized);
      put(value);
    }
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::signed_integral<T>) {
      put_varint(static_cast<std::uint64_t>(value) << 1 ^ (value < 0 ? ~0ULL : 0));
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
      put_varint(static_cast<std::uint64_t>(value));
    } else if constexpr (Whole<T>) {
      put(value.time_since_epoch().count());
    } else if constexpr (std::same_as<T, float>) {
      put_bytes(&value, sizeof value);
    } else if constexpr (std::same_as<T, double>) {
      // 0 announces eight raw bytes.
      put_varint(is_whole(value) ? static_cast<std::uint64_t>(value) + 1 : 0);
      if (!is_whole(value)) put_bytes(&value, sizeof value);
    } else if constexpr (Optional<T>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (Text<T> || std::same_as<T, std::vector<float>>) {
      put_varint(value.size());
      put_bytes(value.data(), value.size() * sizeof value[0]);
    } else if constexpr (List<T>) {
      if constexpr (requires(T list) { list.clear(); }) put_varint(value.size());
      for (const auto& item : value) put(item);
    } else {
      put_sized([&] {
        Fields tagged(*this);
        fields(tagged, value);
      });
    }
  }

  std::string& out_;
  std::size_t size_;
};

void append(std::string& bytes, const auto&... values) {
  Writer writer(bytes);
  writer(values...);
}

std::string encode(const auto&... values) {
  std::string bytes;
  append(bytes, values...);
  return bytes;
}

}  // namespace cerca::codec
