#pragma once

#include "cerca/price.h"
#include "cerca/search.h"

namespace cerca::cli {

void print_search(const SearchResponse& response);
void print_diagnosis(const Diagnosis& diagnosis);
void print_price(const ReferencePrice& price);

}  // namespace cerca::cli
