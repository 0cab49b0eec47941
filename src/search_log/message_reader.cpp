#include <charconv>
#include <limits>

#include "geo/cells.h"
#include "schema/search_fields.h"
#include "search_log/messages.h"
#include "search_log/search_id.h"
#include "text/check.h"
#include "text/hash.h"

namespace cerca::search_log {
namespace {

using json::Value;

// Messages are read by name, and other fields are let be: a subscription may add some of its own.
Value required(const Value& object, std::string_view name) {
  const auto value = object.find(name);
  if (!value) throw Error("missing", {{"field", name}});
  return *value;
}

std::string_view text_of(const Value& object, std::string_view name) {
  const auto value = object.find(name);
  return value ? value->text() : std::string_view();
}

bool flag_of(const Value& object, std::string_view name) {
  const auto value = object.find(name);
  return value && value->boolean();
}

std::int64_t integer_of(const Value& object, std::string_view name, double least, double most) {
  const std::int64_t integer = required(object, name).integer();
  text::check_range(name, static_cast<double>(integer), least, most);
  return integer;
}

float as_float(const std::optional<Value>& value) {
  using Limits = std::numeric_limits<float>;
  if (!value || value->is_null()) return Limits::quiet_NaN();
  text::check_range(value->name(), value->number(), Limits::lowest(), Limits::max());
  return static_cast<float>(value->number());
}

Cell read_cell(const Value& value) {
  const std::string_view name = value.text();
  std::uint64_t number = 0;
  std::from_chars(name.begin(), name.end(), number, 16);
  const Cell cell{number};
  if (name_of(geo::cell_at(center_of(cell), kLogResolution)) != name) value.refuse("bad_cell");
  return cell;
}

void add_more_features(const Value& result, text::Map<std::uint32_t>& name_positions, MoreFeatures& more) {
  if (const auto features = result.find("more_features"); features && !features->is_null()) {
    features->for_each_field([&](const Value& feature) {
      if (feature.is_null()) return;
      const auto [name, is_new] = name_positions.emplace(feature.name(), more.names.size());
      if (is_new) more.names.push_back(name->first);
      more.add(name->second, as_float(feature));
    });
  }
  more.end_result();
}

void add_result(const Value& result, Impression& impression) {
  const ShownResult shown{.provider_id = required(result, "provider_id").text(),
                          .by_rival = flag_of(result, "by_rival"),
                          .explored = flag_of(result, "explored"),
                          .score = as_float(required(result, "score")),
                          .model_score = as_float(result.find("model_score")),
                          .idle_hours = as_float(result.find("idle_hours")),
                          .distance_signal = as_float(required(result, "distance_signal")),
                          .reputation_signal = as_float(required(result, "reputation_signal"))};
  text::check_id("provider_id", shown.provider_id);
  std::vector<float>& values = impression.feature_values;
  const std::size_t before = values.size();
  required(result, "features").for_each_item([&](const Value& feature) {
    values.push_back(as_float(feature));
  });
  if (values.size() - before != kFeatureNames.size())
    throw Error("wrong_count_of_features", {{"field", "features"}});
  impression.shown.push_back(shown);
}

std::pair<SearchRequest, Impression> read_search_message(const Value& message) {
  const auto id = SearchId::require(required(message, "search_id").text());
  text::check_time("search_id", id.time);
  Impression impression{.serial = id.serial,
                        .time = id.time,
                        .cell = read_cell(required(message, "cell")),
                        .config_version = required(message, "config_version").integer(),
                        .model = required(message, "model").integer(),
                        .experiment = text_of(message, "experiment"),
                        .variant = static_cast<std::uint8_t>(integer_of(message, "variant", 0, 1)),
                        .category = text_of(message, "category"),
                        .subcategory = text_of(message, "subcategory"),
                        .radius_km = required(message, "radius_km").number(),
                        .is_vouched = !flag_of(message, "unvouched"),
                        .is_ordered_by_words = flag_of(message, "ordered_by_words")};
  if (const auto notice = message.find("notice"))
    impression.notice = schema::kNoticeNames.parse(notice->text(), "notice");
  if (const auto holdout = message.find("holdout"); holdout && !holdout->is_null())
    impression.holdout = kHoldoutSideNames.parse(holdout->text(), "holdout");
  text::Map<std::uint32_t> name_positions;
  required(message, "results").for_each_item([&](const Value& result) {
    if (impression.shown.empty())
      impression.first_position =
          static_cast<std::uint32_t>(integer_of(result, "position", 1, kMaxPagingDepth + 1));
    add_result(result, impression);
    add_more_features(result, name_positions, impression.more_features);
  });
  return {schema::read_logged_fields(required(message, "request")), std::move(impression)};
}

}  // namespace

MessageContent read_message(const Value& message) {
  const MessageType type = kMessageTypeNames.parse(required(message, "type").text(), "type");
  if (type == MessageType::search) return read_search_message(message);
  const Time time = required(message, "time").time();
  const auto text = [&](std::string_view name) { return std::string(text_of(message, name)); };
  if (type != MessageType::rating)
    return Event{.type = static_cast<Event::Type>(type),
                 .provider_id = text("provider_id"),
                 .search_id = text("search_id"),
                 .user_id = text("user_id"),
                 .at = time,
                 .is_vouched = !flag_of(message, "unvouched")};
  text::check_id("rating_id", text("rating_id"));
  if (flag_of(message, "withdrawn")) return LoggedRating{{text("rating_id")}, time, true};
  return LoggedRating{{text("rating_id"), text("provider_id"), required(message, "stars").number(),
                       text("search_id"), text("user_id")},
                      time};
}

}  // namespace cerca::search_log
