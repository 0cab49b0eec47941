// Brings a store of any released format to the current one, in the same way on every back end. Only the
// records are rewritten: each of the log's batches says which format it has, and is read as it is.
#include "engine/migration.h"

#include "engine/format_1.h"
#include "store/location.h"

namespace cerca {
namespace {

using store::Access;
using store::Backend;
using store::Record;
using store::Store;

using engine::Migration;

// In order: the first is from format 1 to format 2, and so on.
constexpr Migration (*kMigrations[])(Store&) = {engine::migration_from_format_1};
static_assert(std::size(kMigrations) == kStoreFormat - 1);

// Shows a store as one of the next format, to be read.
class UpgradingStore final : public Store {
 public:
  UpgradingStore(std::unique_ptr<Store> old, const Migration& migration, int format, std::string name)
      : old_(std::move(old)), migration_(migration), format_(format), name_(std::move(name)) {}

  void begin(Access access) override { access == Access::read ? old_->begin(access) : refuse_write(); }
  void commit() override { refuse_write(); }
  void put(store::Kind /*kind*/, std::string_view /*key*/, std::string_view /*body*/) override {
    refuse_write();
  }
  void raise_format() override { refuse_write(); }
  void rollback() noexcept override { old_->rollback(); }
  store::Seq last_seq() override { return old_->last_seq(); }

  std::string_view get(store::Kind kind, std::string_view key) override {
    for (const Migration::NewRecord& added : migration_.added) {
      if (added.kind == kind && added.key == key) return added.body;
    }
    return body_ = migration_.body_of({kind, key, 0, old_->get(kind, key)});
  }
  void scan_since(store::Seq seq, store::KindSet kinds, const store::Visitor& visit) override {
    for (const Migration::NewRecord& added : migration_.added) {
      if (seq == 0 && (kinds & bit_of(added.kind)) != 0) visit({added.kind, added.key, 0, added.body});
    }
    old_->scan_since(seq, kinds, upgrading(visit));
  }
  std::int64_t count_since(store::Seq seq, store::Kind kind) override { return old_->count_since(seq, kind); }
  void scan_page(store::Kind kind, std::string_view first_key, std::size_t count,
                 const store::Visitor& visit) override {
    old_->scan_page(kind, first_key, count, upgrading(visit));
  }

 private:
  [[noreturn]] void refuse_write() const {
    throw Error("old_store_is_read_only", {{"store", name_}, {"format", format_}});
  }

  store::Visitor upgrading(const store::Visitor& visit) const {
    return [&](const Record& record) {
      visit({record.kind, record.key, record.seq, migration_.body_of(record)});
    };
  }

  std::unique_ptr<Store> old_;
  const Migration& migration_;
  int format_;
  std::string name_;
  std::string body_;
};

class UpgradingBackend final : public Backend {
 public:
  UpgradingBackend(std::shared_ptr<Backend> old, std::string name)
      : old_(std::move(old)), name_(std::move(name)) {
    const auto store = old_->connect();
    const store::Transaction reading(*store, Access::read);
    migration_ = kMigrations[old_->format() - 1](*store);
  }

  int format() const override { return old_->format() + 1; }
  bool is_read_only() override { return true; }
  std::unique_ptr<Store> connect() override {
    return std::make_unique<UpgradingStore>(old_->connect(), migration_, old_->format(), name_);
  }
  std::unique_ptr<store::Log> connect_log(bool create) override { return old_->connect_log(create); }

 private:
  std::shared_ptr<Backend> old_;
  std::string name_;
  Migration migration_;
};

std::unique_ptr<Backend> in_current_format(std::shared_ptr<Backend> old, const std::string& name) {
  auto next = std::make_unique<UpgradingBackend>(std::move(old), name);
  while (next->format() < kStoreFormat) next = std::make_unique<UpgradingBackend>(std::move(next), name);
  return next;
}

std::size_t count_records(Backend& backend) {
  const auto store = backend.connect();
  const store::Transaction reading(*store, Access::read);
  std::size_t count = 0;
  store->scan_since(0, store::kEveryKind, [&](const Record&) { ++count; });
  return count;
}

// Reads on a connection of its own, which does not see what `writer` has put.
void convert_records(const std::shared_ptr<Backend>& old, Store& writer,
                     const std::function<void(double)>& on_progress) {
  on_progress(0);
  const auto total = static_cast<double>(count_records(*old));
  const auto upgraded = in_current_format(old, "");
  const auto reader = upgraded->connect();
  const store::Transaction reading(*reader, Access::read);
  std::size_t done = 0;
  reader->scan_since(0, store::kEveryKind, [&](const Record& record) {
    if (++done % 4096 == 0) on_progress(std::min(1.0, static_cast<double>(done) / total));
    writer.put(record.kind, record.key, record.body);
  });
}

// One transaction, so that a kill at any point leaves the old store whole.
void migrate_locked(const std::shared_ptr<Backend>& old, store::MigrationLock& lock,
                    const MigrateOptions& options) {
  Backend& backend = *old;
  using Step = MigrationProgress::Step;
  const auto report = [&](Step step, double share_done, const std::string& copy = {}) {
    if (options.on_progress) options.on_progress({step, share_done, backend.format(), copy});
  };
  const auto writer = backend.connect();
  store::Transaction writing(*writer, Access::write);
  try {
    if (options.keep_copy) lock.copy_store([&](double share) { report(Step::copying, share); });
  } catch (const Error& error) {
    throw error.within("while_copying");
  }
  convert_records(old, *writer, [&](double share) { report(Step::converting, share); });
  writer->raise_format();
  const std::string copy = options.keep_copy ? lock.keep_copy(backend.format()) : "";
  writing.commit();
  report(Step::done, 1, copy);
}

}  // namespace

int migrate(const std::string& db, const MigrateOptions& options) {
  if (store::open(db, false)->format() == kStoreFormat) return kStoreFormat;
  const auto lock = store::lock_for_migration(db);
  // Another process may have done it meanwhile.
  const int format = store::open(db, false)->format();
  if (format == kStoreFormat) return format;
  if (store::open(db, false)->is_read_only())
    throw Error("old_store_is_read_only", {{"store", without_passwords(db)}, {"format", format}});
  if (!options.even_if_in_use && lock->is_open_elsewhere())
    throw Error("needs_migration",
                {{"store", without_passwords(db)}, {"format", format}, {"latest", kStoreFormat}});
  migrate_locked(store::open(db, false), *lock, options);
  return format;
}

std::unique_ptr<Backend> engine::open_in_current_format(const std::string& db, const OpenOptions& options) {
  auto backend = store::open(db, options.create);
  if (backend->format() == kStoreFormat) return backend;
  if (!options.migrate || backend->is_read_only())
    return in_current_format(std::move(backend), without_passwords(db));
  backend.reset();
  migrate(db, {.on_progress = options.on_migration});
  return store::open(db, false);
}

}  // namespace cerca
