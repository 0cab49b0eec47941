#pragma once

#include "server/route.h"

namespace cerca::server {

Routes console_routes();

}  // namespace cerca::server
