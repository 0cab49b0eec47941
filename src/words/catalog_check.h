#pragma once

#include <string>
#include <vector>

#include "config/config.h"

namespace cerca::words {

// A sentence for each synonym that could never match, or that two trades claim.
std::vector<std::string> faults_of_catalog(const config::Config& config);

}  // namespace cerca::words
