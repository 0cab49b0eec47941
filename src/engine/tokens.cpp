// A token is its prefix, its claims, a point and their HMAC, the last two in base64url.
#include "cerca/tokens.h"

#include "codec/reader.h"
#include "codec/secrets.h"
#include "codec/writer.h"
#include "text/check.h"

namespace cerca {
namespace {

constexpr std::string_view kPrefix = "cerca_token_";
constexpr std::size_t kMaxTokenBytes = 600;
constexpr double kMaxTtlSeconds = 30 * 86400;

}  // namespace

Token make_token(const Key& maker, const TokenRequest& request, Time now) {
  if (maker.role == Role::search) throw Error("search_key_makes_no_token");
  text::check_id("user_id", request.user_id);
  text::check_range("ttl_seconds", static_cast<double>(request.ttl_seconds), 1, kMaxTtlSeconds);
  const Time expires_at = now + std::chrono::seconds(request.ttl_seconds);
  const std::string claims = codec::encode(maker.id(), request.user_id, expires_at);
  return {std::string(kPrefix) + codec::to_base64url(claims) + '.' +
              codec::to_base64url(codec::hmac_sha256(maker.sha256, claims)),
          expires_at};
}

bool is_token(std::string_view credential) { return credential.starts_with(kPrefix); }

TokenHolder check_token(std::string_view token, Time now,
                        const std::function<const Key*(std::string_view id)>& key_with_id) {
  const std::size_t point = token.find('.');
  if (!is_token(token) || token.size() > kMaxTokenBytes || point == std::string_view::npos)
    throw Error("bad_token");
  const std::string claims =
      codec::from_base64url(token.substr(kPrefix.size(), point - kPrefix.size())).value_or("");
  std::string_view key_id;
  TokenHolder holder{};
  Time expires_at;
  try {
    codec::Reader{claims}(key_id, holder.user_id, expires_at);
  } catch (const Error&) {
    throw Error("bad_token");
  }
  holder.maker = key_with_id(key_id);
  // Anyone has a search key, and so could sign with it.
  if (holder.maker == nullptr || holder.maker->role == Role::search ||
      !codec::is_hmac_sha256(codec::from_base64url(token.substr(point + 1)).value_or(""),
                             holder.maker->sha256, claims))
    throw Error("bad_token");
  if (now >= expires_at) throw Error("token_expired");
  return holder;
}

}  // namespace cerca
