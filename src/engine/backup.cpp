#include <filesystem>

#include "codec/secrets.h"
#include "engine/core.h"

namespace cerca {
namespace {

void copy_store(engine::Core& core, const std::string& db) {
  const auto backend = store::open(db, true);
  const auto target = backend->connect();
  store::Transaction writing(*target, store::Access::write);
  core.read([&](store::Store& source) {
    source.scan_since(
        0, [&](const store::Record& record) { target->put(record.kind, record.key, record.body); });
  });
  writing.commit();
}

}  // namespace

void Engine::backup(const std::string& db) const {
  if (std::filesystem::exists(db))
    throw Error(Error::Kind::conflict, db + " already exists, and a backup never overwrites");
  // Under another name until it is whole, so that a backup cut short is never taken for a good one.
  const std::string partial = db + ".partial-" + codec::to_base64url(codec::random_bytes(6));
  try {
    copy_store(*core_, partial);
    if (std::filesystem::exists(partial + "-wal"))
      throw Error(Error::Kind::unavailable, "could not finish writing " + db + "; is the disk full?");
    std::filesystem::rename(partial, db);
  } catch (...) {
    for (const char* suffix : {"", "-wal", "-shm"}) std::filesystem::remove(partial + suffix);
    throw;
  }
}

}  // namespace cerca
