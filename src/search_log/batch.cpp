#include "search_log/batch.h"

#include <cmath>

#include "codec/reader.h"
#include "codec/writer.h"
#include "schema/search_fields.h"
#include "search_log/format_1.h"

// Each `fields` function is a stored format.
namespace cerca {

void fields(auto& io, codec::Is<SearchRequest> auto& request) {
  schema::for_each_deciding_field(
      request, [&](unsigned tag, std::string_view /*name*/, auto& member) { io(tag, member); });
}

void fields(auto& io, codec::Is<ShownResult> auto& result) {
  io(1, result.provider_id);
  io(2, result.by_rival);
  io(3, result.explored);
  io(4, result.score);
  io(5, result.model_score, NAN);
  io(6, result.idle_hours, NAN);
  io(7, result.distance_signal);
  io(8, result.reputation_signal);
}

void fields(auto& io, codec::Is<MoreFeatures> auto& features) {
  io(1, features.names);
  io(2, features.name_positions);
  io(3, features.values);
  io(4, features.ends);
}

void fields(auto& io, codec::Is<Impression> auto& impression) {
  io(1, impression.serial);
  io(2, impression.time);
  io(3, impression.cell);
  io(4, impression.config_version);
  io(5, impression.model);
  io(6, impression.experiment);
  io(7, impression.variant);
  io(8, impression.category);
  io(9, impression.subcategory);
  io(10, impression.radius_km);
  io(11, impression.notice);
  io(12, impression.first_position, 1U);
  io(13, impression.shown);
  io(14, impression.feature_values);
  io(15, impression.is_vouched, true);
  io(16, impression.is_ordered_by_words);
  io(17, impression.more_features);
  io(18, impression.holdout);
}

void fields(auto& io, codec::Is<Event> auto& event) {
  io(1, event.type, Event::Type::click);
  io(2, event.provider_id);
  io(3, event.search_id);
  io(4, event.user_id);
  io(5, event.at);
  io(6, event.category);
  io(7, event.stars);
  io(8, event.is_vouched, true);
}

void LogBatch::for_each(const std::function<void(const SearchRequest&, const Impression&)>& visit_search,
                        const std::function<void(const Event&)>& visit_event) const {
  if (!has_searches)
    return search_log::for_each_event(bytes, kStoreFormat,
                                      [&](const Event& event, std::string_view) { visit_event(event); });
  search_log::for_each_search(
      bytes, kStoreFormat, [&](const SearchRequest& request, const Impression& impression, std::string_view) {
        visit_search(request, impression);
      });
}

namespace search_log {
namespace {

void for_each_record(std::string_view batch, int format, const auto& visit, auto&... parts) {
  for (codec::Reader reader(batch); !reader.at_end();) {
    const std::string_view from = reader.rest();
    format == 1 ? read_format_1(reader, parts...) : reader(parts...);
    visit(parts..., from.substr(0, from.size() - reader.rest().size()));
  }
}

}  // namespace

void append_search(std::string& batch, const SearchRequest& request, const Impression& impression) {
  codec::append(batch, request, impression);
}

void append_event(std::string& batch, const Event& event) { codec::append(batch, event); }

void for_each_search(std::string_view batch, int format, const SearchVisitor& visit) {
  SearchRequest request;
  Impression impression;
  for_each_record(batch, format, visit, request, impression);
}

void for_each_event(std::string_view batch, int format, const EventVisitor& visit) {
  Event event;
  for_each_record(batch, format, visit, event);
}

}  // namespace search_log
}  // namespace cerca
