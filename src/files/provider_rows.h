#pragma once

#include "cerca/files.h"
#include "files/row_reader.h"

namespace cerca::files {

// Joins the rows that share an id into providers, and records the bad ones in the report.
class ProviderRows {
 public:
  ProviderRows(const Table& table, const Columns& columns, const RowReader& reader,
               const config::Market& market, Time now, FileReport& report);

  std::optional<ProviderUpdate> next();
  double share_done() const { return static_cast<double>(position_) / static_cast<double>(table_.size()); }
  // The provider last given was refused by the store.
  void refuse_last(const Error& error) { refuse(last_row_, error); }

  // After the last provider: points out rows that were stored, but perhaps not as they were meant.
  void add_notices() const;

 private:
  void note_swapped_places() const;
  void join(ProviderUpdate& provider, ProviderUpdate row, std::size_t first_row) const;
  void refuse(std::size_t row, const Error& error);

  const Table& table_;
  const Columns& columns_;
  const RowReader& reader_;
  const config::Market& market_;
  Time now_;
  FileReport& report_;

  static constexpr std::uint32_t kNoRow = ~0U;
  std::vector<std::uint32_t> next_with_same_id_;
  std::vector<bool> is_first_;
  std::size_t position_ = 0;
  std::size_t last_row_ = 0;
  std::size_t ratings_without_count_ = 0;
  std::size_t ratings_dropped_ = 0;
  std::vector<std::pair<Place, std::size_t>> places_;
};

void add_bad_row(FileReport& report, BadRow row);

}  // namespace cerca::files
