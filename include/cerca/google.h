#pragma once

#include <functional>
#include <string>
#include <string_view>

// What firestore.h and pubsub.h share. Link cerca::google, which brings gRPC.
namespace cerca {

struct GoogleEndpoint {
  std::string address;       // Such as "firestore.googleapis.com", or an emulator's HOST:PORT.
  bool is_emulator = false;  // Plain text and no credentials; otherwise TLS and Google's default credentials.
};

// Told of what happens in the background, for a process log.
using Notify = std::function<void(std::string_view level, std::string_view event, std::string_view message)>;

}  // namespace cerca
