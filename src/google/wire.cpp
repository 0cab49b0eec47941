#include "google/wire.h"

#include <cmath>

#include "messages.pb.h"

namespace cerca::google {
namespace {

using json::Writer;
using Kind = ListenMessage::Kind;
using Response = proto::ListenResponse;

constexpr int kTargetId = 1;

std::string last_part(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::int64_t microseconds_of(const proto::Timestamp& time) {
  return time.seconds() * 1'000'000 + time.nanos() / 1000;
}

void write_value(Writer& out, const proto::Value& value);

// In order, so that the same document is always the same text.
void write_map(Writer& out, const auto& fields) {
  std::vector<const proto::Field*> sorted;
  sorted.reserve(static_cast<std::size_t>(fields.size()));
  for (const proto::Field& field : fields) sorted.push_back(&field);
  std::ranges::sort(sorted, {}, &proto::Field::name);
  out.object([&] {
    for (const proto::Field* field : sorted) write_value(out.escaped_key(field->name()), field->value());
  });
}

void write_value(Writer& out, const proto::Value& value) {
  switch (value.kind_case()) {
    case proto::Value::kFlag: return out.value(value.flag());
    case proto::Value::kInteger: return out.value(value.integer());
    case proto::Value::kReal:
      if (std::isfinite(value.real())) return out.value(value.real());
      return out.value(std::isnan(value.real()) ? "NaN" : "Infinity");
    case proto::Value::kText: return out.value(value.text());
    case proto::Value::kReference: return out.value(last_part(value.reference()));
    case proto::Value::kTime:
      return out.value(Time(std::chrono::milliseconds(microseconds_of(value.time()) / 1000)));
    case proto::Value::kMap: return write_map(out, value.map().fields());
    case proto::Value::kPoint:
      return out.object([&] {
        out.field("latitude", value.point().latitude());
        out.field("longitude", value.point().longitude());
      });
    case proto::Value::kList:
      return out.array([&] {
        for (const proto::Value& item : value.list().values()) write_value(out, item);
      });
    default: return out.value(json::Raw{"null"});
  }
}

ListenMessage read_target_change(const Response::TargetChange& change) {
  switch (change.type()) {
    case Response::TargetChange::CURRENT: return {Kind::current};
    case Response::TargetChange::RESET: return {Kind::reset};
    case Response::TargetChange::REMOVE:
      return {.kind = Kind::refused,
              .cause = {static_cast<Status::Code>(change.cause().code()), change.cause().message()}};
    case Response::TargetChange::NO_CHANGE:
      if (!change.target_ids().empty() || !change.has_read_time()) return {};
      return {.kind = Kind::consistent,
              .read_time_us = microseconds_of(change.read_time()),
              .resume_token = change.resume_token()};
    default: return {};
  }
}

ListenMessage read_document_change(const Response::DocumentChange& change) {
  std::string id = last_part(change.document().name());
  if (!std::ranges::contains(change.target_ids(), kTargetId))
    return {std::ranges::contains(change.removed_target_ids(), kTargetId) ? Kind::removed : Kind::other, id};
  Writer out;
  write_map(out, change.document().fields());
  return {Kind::changed, std::move(id), std::string(out.text())};
}

}  // namespace

std::string listen_request(const Target& target, const std::string& resume_token) {
  proto::ListenRequest request;
  request.set_database(target.database);
  proto::ListenRequest::Target& added = *request.mutable_add_target();
  added.set_id(kTargetId);
  added.set_resume_token(resume_token);
  const std::string name = target.name();
  if (target.is_collection) {
    added.mutable_query()->set_parent(name.substr(0, name.rfind('/')));
    added.mutable_query()->mutable_query()->add_from()->set_id(last_part(name));
  } else {
    added.mutable_documents()->add_names(name);
  }
  return request.SerializeAsString();
}

ListenMessage read_listen_response(const std::string& bytes) {
  Response response;
  if (!response.ParseFromString(bytes))
    return {.kind = Kind::refused, .cause = {Status::Code::internal, "a message could not be decoded"}};
  switch (response.kind_case()) {
    case Response::kTargetChange: return read_target_change(response.target_change());
    case Response::kDocumentChange: return read_document_change(response.document_change());
    case Response::kDocumentDelete: return {Kind::removed, last_part(response.document_delete().name())};
    case Response::kDocumentRemove: return {Kind::removed, last_part(response.document_remove().name())};
    case Response::kFilter:
      return {.kind = Kind::count, .count = static_cast<std::size_t>(response.filter().count())};
    default: return {};
  }
}

std::string publish_request(const std::string& topic, std::span<const search_log::LogMessage> messages) {
  proto::PublishRequest request;
  request.set_topic(topic);
  for (const search_log::LogMessage& message : messages) {
    proto::PublishRequest::Message& added = *request.add_messages();
    added.set_data(message.json);
    for (const auto& [name, value] :
         {std::pair<std::string_view, std::string_view>{"type", search_log::kMessageTypeNames[message.type]},
          {"id", message.id}}) {
      proto::PublishRequest::Attribute& attribute = *added.add_attributes();
      attribute.set_name(name);
      attribute.set_value(value);
    }
  }
  return request.SerializeAsString();
}

}  // namespace cerca::google
