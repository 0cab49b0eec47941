#pragma once

#include "cerca/provider.h"
#include "json/writer.h"

namespace cerca::json {

// As the API gives it, and as exports hold it.
void write(Writer& out, const Provider& provider);

}  // namespace cerca::json
