#pragma once

#include "cerca/write.h"
#include "json/writer.h"
#include "search/impression.h"
#include "store/log.h"
#include "text/names.h"

// The log as JSON messages, one for each search, event or rating. docs/pubsub.md describes them.
namespace cerca::api {

// An event's type has the same number here.
enum class MessageType { search, click, contact, hire, rating };
inline constexpr text::Names<MessageType, 5> kMessageTypeNames{"search", "click", "contact", "hire",
                                                               "rating"};

struct LogMessage {
  MessageType type;
  std::string id;  // The same in every copy.
  std::string json;
};

struct LoggedRating {
  Rating rating;  // Only its id, if it is withdrawn.
  Time at;
  bool withdrawn = false;
};

// One for each record of a batch.
void add_messages(store::LogKind kind, std::string_view batch, std::vector<LogMessage>& messages);
LogMessage message_of(const LoggedRating& logged);

// Without the braces: what an export's lines have in common with a message.
void write_fields(json::Writer& out, const SearchRequest& request, const search::Impression& impression);
void write_fields(json::Writer& out, const search::Impression& impression, const search::Shown& shown);

}  // namespace cerca::api
