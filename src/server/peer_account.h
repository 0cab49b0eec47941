#pragma once

#include <sys/types.h>

#include <optional>

namespace cerca::server {

// The account that owns the other end of a loopback connection. Nothing if the kernel does not say.
std::optional<uid_t> peer_account(int socket);

}  // namespace cerca::server
