#include "search_log/search_id.h"

#include "codec/secrets.h"

#include <fmt/compile.h>

#include <charconv>

#include "cerca/log.h"

std::string cerca::Impression::search_id() const { return search_log::SearchId{time, serial}.text(); }

namespace cerca::search_log {

SearchId SearchId::sealed(std::string_view secret) const {
  constexpr std::uint64_t kSeal = (1U << 24) - 1;
  const std::uint64_t rest[] = {static_cast<std::uint64_t>(time.time_since_epoch().count()), serial & ~kSeal};
  return {time,
          rest[1] | (codec::signature(secret, {reinterpret_cast<const char*>(rest), sizeof rest}) & kSeal)};
}

std::string SearchId::text() const {
  return fmt::format(FMT_COMPILE("{:012x}{:016x}"), time.time_since_epoch().count(), serial);
}

std::optional<SearchId> SearchId::parse(std::string_view text) {
  const auto hexadecimal = [](std::string_view digits, std::uint64_t& number) {
    return std::from_chars(digits.begin(), digits.end(), number, 16).ptr == digits.end();
  };
  std::uint64_t ms = 0;
  std::uint64_t serial = 0;
  if (text.size() != 28 || !hexadecimal(text.substr(0, 12), ms) || !hexadecimal(text.substr(12), serial))
    return std::nullopt;
  return SearchId{Time(std::chrono::milliseconds(ms)), serial};
}

SearchId SearchId::require(std::string_view text) {
  const std::optional<SearchId> id = parse(text);
  if (!id) throw Error("bad_search_id", {{"field", "search_id"}});
  return *id;
}

}  // namespace cerca::search_log
