#pragma once

#include "cli/command.h"

namespace cerca::cli {

// Answers each line of --batch, a request in JSON, with one line. Returns the exit status.
int answer_batch(const Arguments& arguments);

}  // namespace cerca::cli
