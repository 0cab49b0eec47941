#pragma once

#include "cerca/keys.h"
#include "cli/command.h"

// A store in memory starts empty each time, so what it needs comes from the environment or from files.
namespace cerca::cli {

std::vector<Option> stateless_flags();
void load_from_flags(Engine& engine, const Arguments& arguments);

// So that a cursor from one instance works on the next, its secret is made from the keys that they all have.
void share_cursor_secret(Engine& engine, const std::vector<Key>& keys);

}  // namespace cerca::cli
