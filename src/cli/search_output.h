#pragma once

#include "cerca/price.h"
#include "cerca/search.h"

namespace cerca::cli {

std::string trade_name(const auto& trade) {
  return trade.subcategory.empty() ? trade.category : trade.category + " / " + trade.subcategory;
}

void print_search(const SearchResponse& response);
void print_diagnosis(const Diagnosis& diagnosis);
void print_price(const ReferencePrice& price);

}  // namespace cerca::cli
