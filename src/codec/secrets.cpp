#include "codec/secrets.h"

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>
#include <boost/hash2/sha2.hpp>
#include <boost/hash2/siphash.hpp>
#include <random>

namespace cerca::codec {

namespace base64 = boost::beast::detail::base64;

std::string random_bytes(std::size_t count) {
  std::random_device source("/dev/urandom");
  std::string bytes(count, '\0');
  std::ranges::generate(bytes, [&] { return static_cast<char>(source()); });
  return bytes;
}

std::string sha256_hex(std::string_view bytes) {
  boost::hash2::sha2_256 hash;
  hash.update(bytes.data(), bytes.size());
  return to_string(hash.result());
}

namespace {

boost::hash2::digest<32> hmac_of(std::string_view secret, std::string_view bytes) {
  boost::hash2::hmac_sha2_256 hash(reinterpret_cast<const unsigned char*>(secret.data()), secret.size());
  hash.update(bytes.data(), bytes.size());
  return hash.result();
}

}  // namespace

std::string hmac_sha256(std::string_view secret, std::string_view bytes) {
  const auto digest = hmac_of(secret, bytes);
  return {digest.begin(), digest.end()};
}

bool is_hmac_sha256(std::string_view claimed, std::string_view secret, std::string_view bytes) {
  boost::hash2::digest<32> digest;
  if (claimed.size() != digest.size()) return false;
  std::ranges::copy(claimed, digest.begin());
  return digest == hmac_of(secret, bytes);
}

std::uint64_t signature(std::string_view secret, std::string_view bytes) {
  boost::hash2::siphash_64 hash(reinterpret_cast<const unsigned char*>(secret.data()), secret.size());
  hash.update(bytes.data(), bytes.size());
  return hash.result();
}

std::string to_base64url(std::string_view bytes) {
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  text.resize((bytes.size() * 4 + 2) / 3);
  for (char& c : text) c = c == '+' ? '-' : c == '/' ? '_' : c;
  return text;
}

std::optional<std::string> from_base64url(std::string_view text) {
  std::string standard(text);
  for (char& c : standard) c = c == '-' ? '+' : c == '_' ? '/' : c;
  std::string bytes(text.size(), '\0');
  const auto [written, read] = base64::decode(bytes.data(), standard.data(), standard.size());
  bytes.resize(written);
  return read == text.size() ? std::optional(bytes) : std::nullopt;
}

}  // namespace cerca::codec
