#include "search/cursor.h"

#include "codec/reader.h"
#include "codec/secrets.h"
#include "codec/writer.h"
#include "schema/search_fields.h"

namespace cerca::search {
namespace {

constexpr std::size_t kSignatureBytes = sizeof(std::uint64_t);
constexpr std::size_t kMaxCursorCharacters = 8000;

void pinned_fields(auto&& io, codec::Is<Cursor> auto& cursor) {
  auto& [distance, reputation, activity, category, availability] = cursor.weights;
  io(cursor.at, cursor.radius_km, distance, reputation, activity, category, availability, cursor.model,
     cursor.seed);
}

// Over the cursor and all of the request that decides the list. Page size and what is displayed may vary.
std::uint64_t sign(std::string& payload, const SearchRequest& r, std::string_view secret) {
  const std::size_t size = payload.size();
  {
    codec::Writer writer(payload);
    writer(r.near.lat, r.near.lon);
    schema::for_each_deciding_field(r, [&]<class T>(int tag, std::string_view /*name*/, const T& value) {
      // Later fields count only if they are set, so that a cursor outlives an upgrade.
      if (tag <= schema::kLastTagOfFormat1) return writer(value);
      if (value != T()) writer(tag, value);
    });
    writer(size);
  }
  const std::uint64_t signature = codec::signature(secret, payload);
  payload.resize(size);
  return signature;
}

}  // namespace

std::string encode_cursor(const Cursor& cursor, const SearchRequest& request, std::string_view secret) {
  std::string payload;
  payload.reserve(256 + cursor.shown.size() * sizeof(index::Fingerprint));
  pinned_fields([&](const auto&... values) { codec::append(payload, values..., cursor.shown.size()); },
                cursor);
  if (!request.text.empty()) codec::append(payload, cursor.choices.intents, cursor.choices.leaves_words_out);
  const std::size_t first = payload.size();
  payload.resize(first + cursor.shown.size() * index::kFingerprintBytes);
  for (std::size_t i = 0; i < cursor.shown.size(); ++i) {
    std::memcpy(&payload[first + i * index::kFingerprintBytes], &cursor.shown[i], index::kFingerprintBytes);
  }
  const std::uint64_t signature = sign(payload, request, secret);
  return codec::to_base64url(payload.append(reinterpret_cast<const char*>(&signature), kSignatureBytes));
}

Cursor decode_cursor(const SearchRequest& request, std::string_view secret) {
  std::string payload;
  if (request.cursor.size() <= kMaxCursorCharacters)
    payload = codec::from_base64url(request.cursor).value_or("");
  std::uint64_t signature = 0;
  const std::size_t size = payload.size() - std::min(payload.size(), kSignatureBytes);
  payload.copy(reinterpret_cast<char*>(&signature), kSignatureBytes, size);
  payload.resize(size);
  if (size == 0 || signature != sign(payload, request, secret)) {
    throw Error("bad_cursor", {{"field", "cursor"}});
  }
  Cursor cursor;
  std::size_t count = 0;
  codec::Reader reader(payload);
  pinned_fields(reader, cursor);
  reader(count);
  if (reader.rest().size() > count * index::kFingerprintBytes)
    reader(cursor.choices.intents, cursor.choices.leaves_words_out);
  cursor.shown.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&cursor.shown[i], &payload[size - (count - i) * index::kFingerprintBytes],
                index::kFingerprintBytes);
  }
  return cursor;
}

}  // namespace cerca::search
