#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cerca/log.h"
#include "json/value.h"
#include "json/writer.h"
#include "text/names.h"

// The log as JSON messages, one for each search, event or rating. docs/pubsub.md describes them.
namespace cerca::search_log {

// An event's type has the same number here.
enum class MessageType { search, click, contact, hire, rating };
inline constexpr text::Names<MessageType, 5> kMessageTypeNames{"search", "click", "contact", "hire",
                                                               "rating"};

inline constexpr text::Names<HoldoutSide, 3> kHoldoutSideNames{"none", "formula", "model"};

struct LogMessage {
  MessageType type;
  std::string id;  // The same in every copy.
  std::string json;
};

// One for each record of a batch.
void add_messages(const LogBatch& batch, std::vector<LogMessage>& messages);
LogMessage message_of(const LoggedRating& logged);

// Without the braces: what an export's lines have in common with a message.
void write_search_fields(json::Writer& out, const SearchRequest& request, const Impression& impression);
void write_result_fields(json::Writer& out, const Impression& impression, const ShownResult& shown);

void write_more_features(json::Writer& out, const Impression& impression, std::size_t result);

// What a message holds. A search's texts point into the message.
using MessageContent = std::variant<std::pair<SearchRequest, Impression>, Event, LoggedRating>;

// Throws, naming the field.
MessageContent read_message(const json::Value& message);

}  // namespace cerca::search_log
