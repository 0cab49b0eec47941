#include "store/log.h"

#include <algorithm>
#include <utility>

namespace cerca::store {

std::vector<Stream> streams_of(LogKind kind) {
  std::vector<Stream> streams;
  for (const Worth worth : kWorths) {
    // Format 1 kept all of a kind together.
    for (int format = worth == Worth::usual ? 1 : 2; format <= kStoreFormat; ++format)
      streams.push_back({kind, format, worth});
  }
  return streams;
}

void Log::for_each(LogKind kind, Time since, const Visitor& visit) {
  const Id last = last_id();
  for (const Stream stream : streams_of(kind)) {
    for (Id seen = 0, before = -1; seen != before;) {
      before = seen;
      read_some(stream, since, seen, last, [&](Id id, const LogBatch& batch) { visit(seen = id, batch); });
    }
  }
}

std::int64_t Log::bytes_of(LogKind kind) {
  std::int64_t bytes = 0;
  for (const Stream stream : streams_of(kind)) bytes += bytes_in(stream.number());
  return bytes;
}

bool Log::drop_oldest(LogKind kind, Worth most) {
  for (const Stream stream : streams_of(kind)) {
    if (stream.worth <= most && drop_oldest_in(stream.number())) return true;
  }
  return false;
}

bool Log::make_room(std::int64_t bytes, Worth most) {
  while (reusable_bytes() < bytes + kSpareBytes) {
    if (!drop_oldest(LogKind::searches, most)) return false;
  }
  return true;
}

void Log::scan(LogKind kind, Time since, const std::function<void(const LogBatch&)>& visit) {
  for_each(kind, since, [&](Id, const LogBatch& batch) { visit(batch); });
}

void Log::scan_at(LogKind kind, Time moment, const std::function<bool(Id)>& wants,
                  const std::function<void(const LogBatch&)>& visit) {
  // A server's batch spans a quarter of a second, in which each replica ends only a few.
  constexpr std::int64_t kMostOverlapping = 64;
  const std::vector<Stream> streams = streams_of(kind);
  for (const Header& header : first_to_end_from(moment, kMostOverlapping)) {
    const auto stream = std::ranges::find(streams, header.stream, &Stream::number);
    if (stream != streams.end() && header.first <= moment && wants(header.id))
      read_some(*stream, moment, header.id - 1, header.id, [&](Id, const LogBatch& batch) { visit(batch); });
  }
}

void Log::append(LogBatch batch, Durability durability, const Edit& edit) {
  in_transaction(durability, [&] {
    const std::optional<std::string> body = edit ? edit(batch) : std::nullopt;
    if (body) batch.body = *body;
    insert(batch);
  });
}

void Log::rewrite(const Edit& edit) {
  constexpr Time since = Time::min();
  wait_for_transactions();
  for (const LogKind kind : {LogKind::searches, LogKind::events}) {
    for_each(kind, since, [&](Id id, const LogBatch& first_seen) {
      const Stream stream = stream_of(first_seen);
      bool lost_race = false;
      const auto try_once = [&](Id, const LogBatch& batch) {
        const std::optional<std::string> body = edit(batch);
        lost_race = body && !replace(id, std::ssize(batch.body), *body);
      };
      try_once(id, first_seen);
      while (std::exchange(lost_race, false)) read_some(stream, since, id - 1, id, try_once);
    });
  }
}

bool Log::evict(Time cutoff, std::int64_t max_bytes) {
  while (drop_some_before(cutoff)) {
  }
  // Each kind keeps a share of the room, so that a flood of one cannot push out the other.
  const auto fuller = [&] {
    return bytes_of(LogKind::events) > max_bytes / 4 ? LogKind::events : LogKind::searches;
  };
  bool evicted = false;
  const auto drop_one = [&] {
    return drop_oldest(fuller(), Worth::unvouched) || drop_oldest(LogKind::searches, Worth::unvouched) ||
           drop_oldest(LogKind::events, Worth::unvouched) || drop_oldest(fuller(), Worth::hire);
  };
  while (size_bytes() > max_bytes && drop_one()) evicted = true;
  return evicted;
}

}  // namespace cerca::store
