#include "api/learning.h"
#include "json/fields.h"

namespace cerca::api {
namespace {

using json::Field;
using json::Value;

Event::Type read_event_type(const Value& value) {
  return parse_event_type(value.text(), std::string(value.name()));
}

Event read_event(const Value& object) {
  Event event;
  read_object(object, Field{"search_id", event.search_id}, Field{"provider_id", event.provider_id},
              Field{"type", [&](const Value& value) { event.type = read_event_type(value); }},
              Field{"user_id", event.user_id}, Field{"at", event.at});
  if (!object.find("type")) throw Error("event_type_required", {{"field", "type"}});
  return event;
}

}  // namespace

Event::Type parse_event_type(std::string_view name, const std::string& field) {
  return static_cast<Event::Type>(text::Names<int, 3>{"click", "contact", "hire"}.parse(name, field) + 1);
}

std::vector<Event> read_events(const Value& value) {
  constexpr std::size_t kMostEvents = 1000;
  if (value.type() != Value::Type::array) return {read_event(value)};
  std::vector<Event> events;
  value.for_each_item([&](const Value& item) {
    if (events.size() == kMostEvents) throw Error("too_many_events");
    events.push_back(read_event(item));
  });
  return events;
}

Experiment read_experiment(const Value& object) {
  Experiment experiment;
  std::vector<Variant> variants;
  const auto read_variants = [&](const Value& all) {
    all.for_each_field(
        [&](const Value& patch) { variants.emplace_back(std::string(patch.name()), patch.json()); });
  };
  read_object(
      object, Field{"name", experiment.name},
      Field{"kind",
            [&](const Value& value) { experiment.kind = kExperimentKindNames.parse(value.text(), "kind"); }},
      Field{"metric", [&](const Value& value) { experiment.metric = read_event_type(value); }},
      Field{"variants", read_variants});
  if (variants.size() != 2) throw Error("needs_two_variants", {{"field", "variants"}});
  const bool is_swapped = variants[1].name == "control";
  experiment.variants = {variants[is_swapped ? 1 : 0], variants[is_swapped ? 0 : 1]};
  return experiment;
}

TrainOptions read_train_options(const Value& object) {
  TrainOptions o;
  read_object(object, Field{"promote", o.promote}, Field{"exclude_providers", o.exclude_providers},
              Field{"exclude_users", o.exclude_users}, Field{"exclude_dates", o.exclude_dates},
              Field{"trees", o.trees}, Field{"depth", o.depth});
  return o;
}

ReportRequest read_report_request(const Value& object) {
  ReportRequest request;
  read_object(object, Field{"days", request.days}, Field{"provider_id", request.provider_id});
  return request;
}

}  // namespace cerca::api
