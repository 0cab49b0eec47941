#include "store/log.h"

namespace cerca::store {

void Log::for_each(LogKind kind, Time since, const Visitor& visit) {
  const Id last = last_id();
  for (int format = 1; format <= kStoreFormat; ++format) {
    for (Id seen = 0, before = -1; seen != before;) {
      before = seen;
      read_some(kind, format, since, seen, last,
                [&](Id id, const LogBatch& batch) { visit(seen = id, batch); });
    }
  }
}

std::int64_t Log::bytes_of(LogKind kind) {
  std::int64_t bytes = 0;
  for (int format = 1; format <= kStoreFormat; ++format) bytes += bytes_in(stream_of(kind, format));
  return bytes;
}

bool Log::drop_oldest(LogKind kind) {
  for (int format = 1; format <= kStoreFormat; ++format) {
    if (drop_oldest_in(stream_of(kind, format))) return true;
  }
  return false;
}

void Log::scan(LogKind kind, Time since, const std::function<void(const LogBatch&)>& visit) {
  for_each(kind, since, [&](Id, const LogBatch& batch) { visit(batch); });
}

void Log::rewrite(const std::function<std::optional<std::string>(const LogBatch&)>& edit) {
  for (const LogKind kind : {LogKind::searches, LogKind::events}) {
    for_each(kind, Time::min(), [&](Id id, const LogBatch& batch) {
      if (const auto body = edit(batch)) replace(id, *body);
    });
  }
  purge();
}

bool Log::evict(Time cutoff, std::int64_t max_bytes) {
  while (drop_some_before(cutoff)) {
  }
  // Each kind keeps a share of the room, so that a flood of one cannot push out the other.
  const auto fuller = [&] {
    return bytes_of(LogKind::events) > max_bytes / 4 ? LogKind::events : LogKind::searches;
  };
  bool evicted = false;
  while (size_bytes() > max_bytes && drop_oldest(fuller())) evicted = true;
  return evicted;
}

}  // namespace cerca::store
