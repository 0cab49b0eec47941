#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "cerca/error.h"
#include "cerca/google.h"

// Firestore and Pub/Sub, over gRPC.
namespace cerca::google {

struct Status {
  // The numbers are gRPC's.
  enum class Code {
    ok = 0,
    cancelled = 1,
    unknown = 2,
    deadline_exceeded = 4,
    not_found = 5,
    permission_denied = 7,
    resource_exhausted = 8,
    aborted = 10,
    internal = 13,
    unavailable = 14,
    unauthenticated = 16
  };
  Code code = Code::ok;
  std::string message;

  bool is_ok() const { return code == Code::ok; }
  // The same call may work later with nothing changed.
  bool is_transient() const;
  // With the remedy. `role` is what the account needs on `resource`.
  Message explain(std::string_view resource, std::string_view role) const;
};

// Calls with messages as bytes, so that one file alone pays for gRPC's headers. Any thread may call.
class Channel {
 public:
  // Connects at the first call. Throws if credentials are needed and there are none.
  explicit Channel(GoogleEndpoint endpoint);
  ~Channel();

  struct Call {
    std::string method;
    std::string resource_field;  // By these two Google routes the call.
    std::string resource;
    std::string request;
    std::chrono::seconds longest_silence;
    // With this, the call is a stream that stays open until it returns false.
    std::function<bool(const std::string& response)> on_response;
  };

  Status run(const Call& call, const std::stop_token& stop) const;

 private:
  struct Stub;
  GoogleEndpoint endpoint_;
  std::unique_ptr<Stub> stub_;
};

}  // namespace cerca::google
