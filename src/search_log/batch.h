#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cerca/log.h"

// The log as stores keep it. A batch is the records of searches, or of events, one after another.
namespace cerca::search_log {

void append_search(std::string& batch, const SearchRequest& request, const Impression& impression);
void append_event(std::string& batch, const Event& event);

// `format` is the store's when the batch was written: a migration leaves batches as they are, since a log can
// be far larger than the rest of its store. `record` is the part of the batch that holds the search or event.
using SearchVisitor = std::function<void(const SearchRequest&, Impression&, std::string_view record)>;
using EventVisitor = std::function<void(const Event&, std::string_view record)>;
void for_each_search(std::string_view batch, int format, const SearchVisitor& visit);
void for_each_event(std::string_view batch, int format, const EventVisitor& visit);

}  // namespace cerca::search_log
