#pragma once

#include <memory>
#include <span>

#include "cerca/log.h"

// Adds to the log what happened elsewhere: on other servers, or before cerca.
namespace cerca {

struct LogImportSummary {
  std::size_t searches = 0;
  std::size_t events = 0;
  std::size_t ratings = 0;
  std::size_t duplicates = 0;  // Of others in the import, or of what the store has.
  std::size_t bad = 0;         // Messages that a reader of files skipped.
};

// Takes them in any order, and leaves out copies and what an erased user did. `add` throws, naming the field,
// if one is not valid. Nothing is stored until `commit`.
class LogImporter {
 public:
  explicit LogImporter(Engine& engine);
  ~LogImporter();

  void add(const SearchRequest& request, const Impression& impression);
  void add(const Event& event);
  // It only labels its search, and changes no provider's totals.
  void add(LoggedRating logged);

  LogImportSummary commit();

 private:
  struct Pending;
  std::unique_ptr<Pending> pending_;
};

// Hires from before cerca, for calibration, all or none. Each has a user and a time. They are kept as long as
// today's searches are, and change no provider's ratings.
void record_past_hires(Engine& engine, std::span<const Event> hires);

}  // namespace cerca
