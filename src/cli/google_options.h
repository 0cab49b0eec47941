#pragma once

#include "cerca/firestore.h"
#include "cli/command.h"

// The options that say how to reach Google, and how to read Firestore.
namespace cerca::cli {

// Those besides the project.
std::vector<Option> firestore_flags();
FirestoreOptions firestore_options(const Arguments& arguments, const std::string& project);

// The emulator that `variable` names, or else Google itself, if --google-credentials allows it.
GoogleEndpoint endpoint_of(const Arguments& arguments, const char* variable, const std::string& service);

// Whether it can be a part of a resource's name, which goes in a header.
bool is_resource_id(std::string_view id);

}  // namespace cerca::cli
