#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "cerca/keys.h"

// A token lets an app search as one user. It is signed by the key that made it, and nothing is stored, so it
// works wherever that key does, and no longer.
namespace cerca {

struct TokenRequest {
  std::string user_id;
  std::int64_t ttl_seconds = 3600;  // At most 30 days.
};

struct Token {
  std::string text;
  Time expires_at;
};

// `maker` is a write or admin key.
Token make_token(const Key& maker, const TokenRequest& request, Time now);

// By its look alone.
bool is_token(std::string_view credential);

struct TokenHolder {
  std::string user_id;
  const Key* maker;
};

// Throws unless it is whole, unexpired and made by a key that `key_with_id` finds.
TokenHolder check_token(std::string_view token, Time now,
                        const std::function<const Key*(std::string_view id)>& key_with_id);

}  // namespace cerca
