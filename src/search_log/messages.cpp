#include "search_log/messages.h"

#include "codec/secrets.h"
#include "codec/writer.h"
#include "schema/search_fields.h"
#include "search_log/events.h"

namespace cerca::search_log {
namespace {

using json::to_json;
using json::Writer;

std::string id_of_content(std::string_view bytes) { return codec::sha256_hex(bytes).substr(0, 28); }

LogMessage make_message(MessageType type, std::string id, const auto& write_rest) {
  std::string json = to_json([&](Writer& out) {
    out.field("type", kMessageTypeNames[type]);
    out.field("id", id);
    write_rest(out);
  });
  return {type, std::move(id), std::move(json)};
}

LogMessage message_of(const SearchRequest& request, const Impression& impression) {
  return make_message(MessageType::search, impression.search_id(), [&](Writer& out) {
    write_search_fields(out, request, impression);
    out.field("variant", impression.variant);
    out.text_or_null("category", impression.category);
    out.text_or_null("subcategory", impression.subcategory);
    out.text_or_null("notice", impression.notice ? schema::kNoticeNames[*impression.notice] : "");
    out.objects("results", impression.shown, [&](const ShownResult& shown) {
      write_result_fields(out, impression, shown);
      out.field("distance_signal", shown.distance_signal);
      out.field("reputation_signal", shown.reputation_signal);
      out.field("by_rival", shown.by_rival);
    });
  });
}

LogMessage message_of(const Event& event) {
  return make_message(static_cast<MessageType>(event.type), id_of_content(identity_of(event)),
                      [&](Writer& out) {
                        out.field("time", event.at);
                        out.text_or_null("search_id", event.search_id);
                        out.field("provider_id", event.provider_id);
                        out.text_or_null("user_id", event.user_id);
                        if (!event.is_vouched) out.field("unvouched", true);
                      });
}

}  // namespace

void write_search_fields(Writer& out, const SearchRequest& request, const Impression& impression) {
  out.field("search_id", impression.search_id());
  out.field("time", impression.time);
  out.field("cell", name_of(impression.cell));
  out.key("request").object([&] { schema::write_logged_fields(out, request); });
  out.field("radius_km", impression.radius_km);
  out.field("config_version", impression.config_version);
  out.field("model", impression.model);
  out.text_or_null("experiment", impression.experiment);
  if (!impression.is_vouched) out.field("unvouched", true);
  if (impression.is_ordered_by_words) out.field("ordered_by_words", true);
  if (impression.holdout != HoldoutSide::none) out.field("holdout", kHoldoutSideNames[impression.holdout]);
}

void write_result_fields(Writer& out, const Impression& impression, const ShownResult& shown) {
  const auto place = static_cast<std::size_t>(&shown - impression.shown.data());
  out.field("position", impression.first_position + place);
  out.field("provider_id", shown.provider_id);
  out.field("score", shown.score);
  out.field("model_score", shown.model_score);
  out.field("idle_hours", shown.idle_hours);
  out.field("explored", shown.explored);
  out.field("features", impression.features(place));
  out.key("more_features").object([&] { write_more_features(out, impression, place); });
}

void write_more_features(Writer& out, const Impression& impression, std::size_t result) {
  const MoreFeatures& more = impression.more_features;
  more.for_each(result,
                [&](std::uint32_t name, float value) { out.escaped_key(more.names[name]).value(value); });
}

void add_messages(const LogBatch& batch, std::vector<LogMessage>& messages) {
  batch.for_each([&](const SearchRequest& request,
                     const Impression& impression) { messages.push_back(message_of(request, impression)); },
                 [&](const Event& event) { messages.push_back(message_of(event)); });
}

LogMessage message_of(const LoggedRating& logged) {
  const Rating& rating = logged.rating;
  return make_message(MessageType::rating, id_of_content(codec::encode(rating.id, rating.stars, logged.at)),
                      [&](Writer& out) {
                        out.field("time", logged.at);
                        out.field("rating_id", rating.id);
                        out.field("withdrawn", logged.withdrawn);
                        if (logged.withdrawn) return;
                        out.field("provider_id", rating.provider_id);
                        out.field("stars", rating.stars);
                        out.text_or_null("search_id", rating.search_id);
                        out.text_or_null("user_id", rating.user_id);
                      });
}

}  // namespace cerca::search_log
