#pragma once

#include "search/view.h"

namespace cerca::search {

struct CategoryOverview {
  std::string name;
  std::size_t listings = 0;
  std::vector<std::pair<std::string, std::size_t>> subcategories;
};

// What a marketplace offers, and where.
struct Overview {
  std::vector<CategoryOverview> categories;  // The most offered first, at both levels.
  std::optional<Place> center;               // Of the cell with the most listings.
};

Overview overview(const View& view);

}  // namespace cerca::search
