#pragma once

#include "engine/records.h"
#include "feedback/ledger.h"

// Events and ratings, each with the search that it names, as providers' and users' records need them.
namespace cerca::engine {

struct ChosenFrom {
  std::string user_id;
  Cell cell{};
  bool is_vouched = false;
  feedback::Page page;  // With no showings if it was not read, or if words chose its order.
};

struct Choice {
  static Choice of(const Event& event);
  static Choice of(std::string_view id, const RatingRecord& rating);

  std::string user_id;  // Only if it is vouched for.
  std::string search_id;
  Label label = kClick;
  feedback::HireReport report;
  bool is_withdrawn = false;
  bool is_vouched = true;
  std::shared_ptr<const ChosenFrom> search;  // Null unless it was found.
};

// Reads only the batches that hold those searches.
void find_searches(store::Log& log, std::span<Choice* const> choices);

}  // namespace cerca::engine
