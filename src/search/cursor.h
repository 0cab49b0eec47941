#pragma once

#include <boost/container/small_vector.hpp>
#include <string>
#include <string_view>

#include "search/interpretation.h"

namespace cerca::search {

// All the state of a paged search. The next page is the best of those not yet shown, so writes between pages
// cannot repeat or skip anyone; the rest is pinned so that the order holds still.
struct Cursor {
  Time at;  // What activity is measured from.
  double radius_km = 0;
  Signals weights;
  std::int64_t model = 0;
  std::uint64_t seed = 0;
  WordChoices choices;
  boost::container::small_vector<index::Fingerprint, 16> shown;
};

// Signed along with the request, so that it neither serves another query nor lets a caller choose the time.
std::string encode_cursor(const Cursor& cursor, const SearchRequest& request, std::string_view secret);
Cursor decode_cursor(const SearchRequest& request, std::string_view secret);

}  // namespace cerca::search
