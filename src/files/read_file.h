#pragma once

#include "cerca/files.h"

namespace cerca::files {

// Says that a file is over the limit.
[[noreturn]] void refuse_size(const FileLimit& limit = {});

}  // namespace cerca::files
