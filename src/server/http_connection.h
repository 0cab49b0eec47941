#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/status.hpp>
#include <list>

#include "server/http_parser.h"
#include "server/peer_account.h"

#include <random>

// Included by http.cpp alone.
namespace cerca::server {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

class Connection;

// One thread, and the connections that live on it.
struct Loop {
  asio::io_context io{1};
  std::list<std::shared_ptr<Connection>> connections;
  bool is_stopping = false;
};

class Connection final : public Exchange {
 public:
  Connection(Socket socket, Loop& loop, Handler& handler, const HttpOptions& options,
             std::atomic<int>& open_count)
      : socket_(std::move(socket)),
        loop_(loop),
        handler_(handler),
        options_(options),
        open_count_(open_count) {}

  void start() {
    Code error;
    const asio::ip::address peer = socket_.remote_endpoint(error).address();
    request.peer = peer.to_string();
    if (request.peer.starts_with("::ffff:")) request.peer.erase(0, 7);
    request.peer_is_loopback = !error && (peer.is_loopback() || request.peer.starts_with("127."));
    request.peer_is_owner = [this, is_owner = false]() mutable {
      if (is_owner) return true;
      const std::optional<uid_t> account = peer_account(socket_.native_handle());
      return is_owner = account == geteuid() || account == uid_t{0};
    };
    std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), error);
    std::ignore = socket_.non_blocking(true, error);
    begin_request();
    if (++open_count_ > options_.max_connections && !make_room()) return turn_away();
    read();
  }

  bool is_closed() const { return !socket_.is_open(); }

  // Called a few times a second, which is cheaper than a timer for each request.
  void check_deadline(Clock::time_point now) {
    if (stage_ == Stage::handling) return;
    if (stage_ == Stage::idle && loop_.is_stopping) return close();
    const auto allowance =
        std::chrono::seconds((stage_ == Stage::writing ? response.body().size() : request.body.size()) >> 16);
    if (stage_ == Stage::reading && now > started + options_.request_timeout + allowance) {
      return refuse({408, Error("request_too_slow", {{"seconds", options_.request_timeout.count()}})});
    }
    const auto patience = stage_ == Stage::idle      ? options_.idle_timeout
                          : stage_ == Stage::closing ? std::chrono::seconds(2)
                                                     : options_.request_timeout + allowance;
    if (stage_ != Stage::reading && now > started + patience) close();
  }

  // Behind the requests that have already arrived: answers then leave in a burst, which wakes a client with
  // many connections once.
  void send() override {
    // Only this connection's own thread refuses with 429.
    if (response.status == 429 && was_rate_limited_) return send_late();
    asio::post(loop_.io, [this, self = shared_from_this()] { write(); });
  }

 private:
  using Code = boost::system::error_code;
  enum class Stage { idle, reading, handling, writing, closing };
  static constexpr int kSureClaim = 5;
  // A larger body is neither copied nor kept for the next request.
  static constexpr std::size_t kSmallBytes = 64 << 10;

  // For a client that does not wait as it was told to. Refusing it at full speed would fill the thread, and
  // with equal delays its connections would all come back at once.
  void send_late() { after(std::chrono::milliseconds(500), &Connection::write); }

  // Or up to twice as long.
  void after(std::chrono::microseconds delay, void (Connection::*step)()) {
    thread_local std::minstd_rand random;
    const auto timer =
        std::make_shared<asio::steady_timer>(loop_.io, delay + std::chrono::microseconds(random()) % delay);
    timer->async_wait([this, step, timer, self = shared_from_this()](Code) { (this->*step)(); });
  }

  // Anyone may send many large bodies at once, so those are read a little at a time.
  bool is_trusted() const { return credential == Credential::secret_key || body_limit_ > (1 << 20); }
  void read_on() {
    is_trusted() || request.body.size() < (16 << 10) ? read()
                                                     : after(std::chrono::milliseconds(2), &Connection::read);
  }

  void close() {
    if (std::exchange(is_counted_, false)) --open_count_;
    Code ignored;
    std::ignore = socket_.close(ignored);
  }

  void turn_away() {
    if (std::exchange(is_counted_, false)) --open_count_;
    refuse({503, Error("too_many_connections", {{"limit", options_.max_connections}})});
  }

  // The lowest gives way first. A holder of a secret key never does.
  int claim_to_room() const {
    if (!is_counted_ || credential == Credential::secret_key) return kSureClaim;
    if (credential == Credential::none) return stage_ == Stage::handling ? kSureClaim : 0;
    return was_rate_limited_ ? 1 : stage_ == Stage::idle ? 2 : stage_ != Stage::handling ? 3 : 4;
  }

  // Ends the oldest of this thread's connections that have the least claim.
  bool make_room() {
    const auto claim_of = [&](const auto& other) {
      return other.get() == this ? kSureClaim : other->claim_to_room();
    };
    const auto weakest = std::ranges::min_element(loop_.connections, {}, claim_of);
    if (claim_of(*weakest) == kSureClaim) return false;
    Connection& other = **weakest;
    other.credential == Credential::none&& other.stage_ <= Stage::reading ? other.turn_away() : other.close();
    return true;
  }

  void begin_request() {
    if (std::max(request.body.capacity(), response.body().size()) > kSmallBytes) {
      std::string().swap(request.body);
      response = {};
    }
    parser_.emplace(request, options_.proxy_header);
    response.status = 200;
    response.content_type = "application/json";
    response.headers.clear();
    response.json.clear();
    response.other_body.clear();
    header_bytes_ = body_limit_ = 0;
    stage_ = Stage::idle;
    started = Clock::now();
  }

  void read() {
    if (std::exchange(is_reading_, true)) return;
    const std::size_t wanted = request.body.empty() ? 4096 : is_trusted() ? 65536 : 8192;
    socket_.async_read_some(in_.prepare(wanted),
                            [this, self = shared_from_this()](Code error, std::size_t size) {
                              is_reading_ = false;
                              if (error) return close();
                              if (keeps_alive_) in_.commit(size);
                              if (stage_ == Stage::closing) return read();
                              if (stage_ <= Stage::reading) parse();
                            });
  }

  void parse() {
    namespace http = boost::beast::http;
    if (std::exchange(stage_, Stage::reading) == Stage::idle) started = Clock::now();
    Code error;
    while (!error && !parser_->is_done() && in_.size() > 0) {
      const bool had_header = parser_->is_header_done();
      const std::size_t used = parser_->put(in_.data(), error);
      in_.consume(used);
      if (!had_header) header_bytes_ += used;
      if (!had_header && parser_->is_header_done() && !parser_->is_done()) expect_body();
      if (parser_->is_header_done() &&
          std::max<std::uint64_t>(request.body.size(), parser_->content_length().value_or(0)) > body_limit_) {
        return refuse({413, Error("body_too_large", {{"limit", body_limit_}})});
      }
    }
    if (error == http::error::header_limit || header_bytes_ > kMaxHeaderBytes ||
        (error == http::error::need_more && in_.size() > kMaxHeaderBytes)) {
      return refuse({431, Error("headers_too_large", {{"limit", kMaxHeaderBytes}})});
    }
    if (error && error != http::error::need_more)
      return refuse({400, Error("not_http", {{"detail", error.message()}})});
    if (!parser_->is_done()) return read_on();
    stage_ = Stage::handling;
    keeps_alive_ = parser_->keep_alive();
    handler_.handle(*this);
  }

  void expect_body() {
    body_limit_ = handler_.body_limit(request);
    if (!parser_->expects_continue || parser_->content_length().value_or(0) > body_limit_) return;
    Code ignored;
    socket_.write_some(asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")), ignored);
  }

  void refuse(const Problem& problem) {
    keeps_alive_ = false;
    handler_.refuse(*this, problem);
    write();
  }

  void write() {
    namespace http = boost::beast::http;
    was_rate_limited_ = response.status == 429;
    keeps_alive_ = keeps_alive_ && !loop_.is_stopping;
    std::string_view body = response.body();
    const std::string_view reason = http::obsolete_reason(static_cast<http::status>(response.status));
    out_.clear();
    fmt::format_to(std::back_inserter(out_),
                   FMT_COMPILE("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n{}{}\r\n"),
                   response.status, reason, response.content_type, body.size(), response.headers,
                   !keeps_alive_          ? "Connection: close\r\n"
                   : parser_->is_http_1_0 ? "Connection: keep-alive\r\n"
                                          : "");
    if (request.method == "HEAD") body = {};
    if (body.size() <= kSmallBytes) out_.append(std::exchange(body, {}));

    // Nearly always the socket takes it all at once.
    Code error;
    const std::size_t sent = socket_.write_some(asio::buffer(out_), error);
    if (sent == out_.size() + body.size()) return finish();
    if (error && error != asio::error::would_block) return close();
    stage_ = Stage::writing;
    started = Clock::now();
    asio::async_write(
        socket_, std::array<asio::const_buffer, 2>{asio::buffer(out_) + sent, asio::buffer(body)},
        [this, self = shared_from_this()](Code failure, std::size_t) { failure ? close() : finish(); });
  }

  void finish() {
    if (!keeps_alive_) {
      // Closing with unread input would reset the connection, and the client might never see the answer.
      Code ignored;
      std::ignore = socket_.shutdown(Socket::shutdown_send, ignored);
      stage_ = Stage::closing;
      started = Clock::now();
      return read();
    }
    begin_request();
    if (in_.size() == 0) return read();
    // A pipelined request waits its turn, so that one client cannot keep the thread.
    asio::post(loop_.io, [this, self = shared_from_this()] { parse(); });
  }

  Socket socket_;
  Loop& loop_;
  Handler& handler_;
  const HttpOptions& options_;
  std::atomic<int>& open_count_;
  boost::beast::flat_buffer in_;
  std::optional<RequestParser> parser_;
  std::string out_;
  std::size_t header_bytes_ = 0;
  std::size_t body_limit_ = 0;
  Stage stage_ = Stage::idle;
  bool keeps_alive_ = true;
  bool is_reading_ = false;
  bool was_rate_limited_ = false;
  bool is_counted_ = true;  // Towards the limit on connections.
};

}  // namespace cerca::server
