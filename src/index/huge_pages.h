#pragma once

#include "index/index.h"

namespace cerca::index {

// A search among a million mostly waits for the processor to look up pages. This asks Linux to make huge
// pages of those that the index fills. It does nothing where the kernel will not, as before 6.1.
void move_to_huge_pages(const Index& index);

}  // namespace cerca::index
