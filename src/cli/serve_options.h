#pragma once

#include "cerca/pubsub.h"
#include "cli/command.h"
#include "server/access.h"

// What the flags and the environment ask of `cerca serve`.
namespace cerca::cli {

bool is_on_cloud_run();
bool is_in_memory(const Arguments& arguments);
bool is_stateless(const Arguments& arguments);

// Refuses options that do not go together, and a store that would be lost.
void check_serve_options(const Arguments& arguments);
server::HttpOptions http_options(const Arguments& arguments);
server::AccessOptions access_options(const Arguments& arguments);
// Null without --pubsub.
std::unique_ptr<PubSub> publisher_for(const Arguments& arguments);

}  // namespace cerca::cli
