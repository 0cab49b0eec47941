#include "google/channel.h"

#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>

#include "cerca/error.h"

namespace cerca::google {
namespace {

std::shared_ptr<grpc::Channel> connect(const GoogleEndpoint& endpoint) {
  const auto credentials =
      endpoint.is_emulator ? grpc::InsecureChannelCredentials() : grpc::GoogleDefaultCredentials();
  if (!credentials) {
    throw Error("no_google_credentials");
  }
  grpc::ChannelArguments arguments;
  // Callers do their own backing off.
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, endpoint.is_emulator ? 0 : 1);
  return grpc::CreateCustomChannel(endpoint.address, credentials, arguments);
}

std::string bytes_of(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  return buffer.DumpToSingleSlice(&slice).ok() ? std::string(slice.begin(), slice.end()) : std::string();
}

// One call, a step at a time. Each step is false if the call is over.
class Stream {
 public:
  Stream(grpc::GenericStub& stub, grpc::ClientContext& context, const Channel::Call& call)
      : context_(context), call_(call), stream_(stub.PrepareCall(&context, call.method, &queue_)) {}

  ~Stream() {
    if (!is_finished_) {
      context_.TryCancel();
      finish();
    }
    queue_.Shutdown();
  }

  bool send() {
    stream_->StartCall(this);
    if (!await()) return false;
    const grpc::Slice slice(call_.request);
    const grpc::ByteBuffer request(&slice, 1);
    // Firestore ends a stream whose client has closed its own side.
    stream_->Write(request,
                   call_.on_response ? grpc::WriteOptions() : grpc::WriteOptions().set_last_message(), this);
    return await();
  }

  bool receive(grpc::ByteBuffer& response) {
    stream_->Read(&response, this);
    return await();
  }

  Status finish() {
    grpc::Status status;
    stream_->Finish(&status, this);
    await();
    is_finished_ = true;
    if (has_stalled_) {
      return {Status::Code::deadline_exceeded,
              fmt::format("nothing came for {} s", call_.longest_silence.count())};
    }
    return {static_cast<Status::Code>(status.error_code()), status.error_message()};
  }

 private:
  bool await() {
    void* tag = nullptr;
    bool is_done = false;
    const auto deadline = std::chrono::system_clock::now() + call_.longest_silence;
    if (queue_.AsyncNext(&tag, &is_done, deadline) == grpc::CompletionQueue::GOT_EVENT) return is_done;
    has_stalled_ = true;
    context_.TryCancel();
    queue_.Next(&tag, &is_done);
    return false;
  }

  grpc::ClientContext& context_;
  const Channel::Call& call_;
  grpc::CompletionQueue queue_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  bool has_stalled_ = false;
  bool is_finished_ = false;
};

}  // namespace

bool Status::is_transient() const {
  using enum Code;
  return std::ranges::contains(
      std::array{aborted, cancelled, unknown, deadline_exceeded, resource_exhausted, internal, unavailable},
      code);
}

Message Status::explain(std::string_view resource, std::string_view role) const {
  const Message::Parameters about{
      {"resource", resource}, {"role", role}, {"detail", message}, {"status", static_cast<int>(code)}};
  switch (code) {
    case Code::ok: return Message("stream_ended", about);
    case Code::permission_denied: return Message("google_permission_denied", about);
    case Code::unauthenticated: return Message("google_unauthenticated", about);
    case Code::not_found: return Message("google_not_found", about);
    case Code::unavailable: return Message("google_unreachable", about);
    default: return Message("google_failed", about);
  }
}

struct Channel::Stub {
  grpc::GenericStub generic;
};

Channel::Channel(GoogleEndpoint endpoint)
    : endpoint_(std::move(endpoint)), stub_(std::make_unique<Stub>(grpc::GenericStub(connect(endpoint_)))) {}

Channel::~Channel() = default;

Status Channel::run(const Call& call, const std::stop_token& stop) const {
  grpc::ClientContext context;
  context.AddMetadata("x-goog-request-params", call.resource_field + "=" + call.resource);
  if (call.resource_field == "database") context.AddMetadata("google-cloud-resource-prefix", call.resource);
  // As a server's credentials do, this takes the emulator past its security rules.
  if (endpoint_.is_emulator) context.AddMetadata("authorization", "Bearer owner");
  Stream stream(stub_->generic, context, call);
  const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
  if (stream.send()) {
    for (grpc::ByteBuffer response; stream.receive(response);) {
      if (call.on_response && !call.on_response(bytes_of(response))) return {};
    }
  }
  return stream.finish();
}

}  // namespace cerca::google
