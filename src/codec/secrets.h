#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cerca::codec {

// From the operating system's generator.
std::string random_bytes(std::size_t count);

std::string hmac_sha256(std::string_view secret, std::string_view bytes);
// In a time that says nothing of where they differ.
bool is_hmac_sha256(std::string_view claimed, std::string_view secret, std::string_view bytes);

std::string sha256_hex(std::string_view bytes);

// SipHash: only a holder of `secret` can make it.
std::uint64_t signature(std::string_view secret, std::string_view bytes);

// Base64 with the alphabet of URLs, and no padding.
std::string to_base64url(std::string_view bytes);
std::optional<std::string> from_base64url(std::string_view text);

}  // namespace cerca::codec
