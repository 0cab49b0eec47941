#pragma once

#include <cstdint>
#include <span>

#include "google/channel.h"
#include "search_log/messages.h"

// Google's messages to and from plain types, so that one file alone pays for protobuf's headers.
namespace cerca::google {

struct Target {
  std::string database;  // projects/P/databases/D
  std::string path;      // Of a collection, or of one document.
  bool is_collection = false;

  std::string name() const { return database + "/documents/" + path; }
};

std::string listen_request(const Target& target, const std::string& resume_token);

struct ListenMessage {
  enum class Kind {
    other,
    changed,     // `id` is now `json`.
    removed,     // `id` is gone.
    count,       // There are `count` documents.
    reset,       // All of them follow.
    current,     // All that there was when the stream opened has been sent.
    consistent,  // What has been sent is all that there was at `read_time_us`.
    refused,     // The stream is over, for `cause`.
  };
  Kind kind = Kind::other;
  std::string id;
  // Keys are in order. A Timestamp is ISO 8601, a GeoPoint is {"latitude", "longitude"}, a reference is its
  // document's id, and NaN and infinities are text.
  std::string json;
  std::size_t count = 0;
  std::int64_t read_time_us = 0;
  std::string resume_token;
  Status cause;
};

ListenMessage read_listen_response(const std::string& bytes);

std::string publish_request(const std::string& topic, std::span<const search_log::LogMessage> messages);

}  // namespace cerca::google
