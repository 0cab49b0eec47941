#include "server/http.h"

#include <sys/resource.h>

#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <thread>

#include "cerca/error.h"
#include "server/http_connection.h"
#include "threads/scheduling.h"

namespace cerca::server {

using namespace std::chrono_literals;
using Code = boost::system::error_code;
using asio::ip::tcp;

class HttpServer::Listener {
 public:
  explicit Listener(const HttpOptions& options)
      : options_(options), loops_(static_cast<std::size_t>(options.threads)), acceptor_(loops_[0].io) {
    try {
      const tcp::endpoint endpoint(
          asio::ip::make_address(options.host == "localhost" ? "127.0.0.1" : options.host),
          static_cast<std::uint16_t>(options.port));
      acceptor_.open(endpoint.protocol());
      acceptor_.set_option(tcp::acceptor::reuse_address(true));
      acceptor_.bind(endpoint);
      endpoint_ = acceptor_.local_endpoint();
    } catch (const boost::system::system_error& error) {
      fail_to_listen(error.code());
    }
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }

  const tcp::endpoint& endpoint() const { return endpoint_; }
  Clock::time_point asked_to_stop_at() const { return asked_to_stop_at_; }

  void run(Handler& handler, const std::function<void()>& on_start) {
    handler_ = &handler;
    asio::signal_set signals(loops_[0].io, SIGTERM, SIGINT);
    signals.async_wait([this](Code, int) { stop(); });
    if (Code error; acceptor_.listen(tcp::acceptor::max_listen_connections, error)) fail_to_listen(error);
    accept();
    std::vector<std::jthread> threads;
    for (Loop& loop : loops_) {
      sweep(loop, std::make_shared<asio::steady_timer>(loop.io));
      threads.emplace_back([&loop] {
        threads::wake_promptly();
        loop.io.run();
      });
    }
    on_start();
  }

 private:
  [[noreturn]] void fail_to_listen(Code error) const {
    throw Error("cannot_listen",
                {{"host", options_.host}, {"port", options_.port}, {"detail", error.message()}});
  }

  void accept() {
    Loop& loop = loops_[next_loop_++ % loops_.size()];
    acceptor_.async_accept(loop.io.get_executor(), [this, &loop](Code error, Socket socket) {
      // After a failure, such as no free descriptor, the next sweep tries again.
      is_accepting_ = !error;
      if (error) return;
      const auto connection =
          std::make_shared<Connection>(std::move(socket), loop, *handler_, options_, open_connections_);
      asio::post(loop.io, [&loop, connection] {
        loop.connections.push_back(connection);
        connection->start();
      });
      accept();
    });
  }

  void sweep(Loop& loop, const std::shared_ptr<asio::steady_timer>& timer) {
    const Clock::time_point now = Clock::now();
    for (const auto& connection : loop.connections) connection->check_deadline(now);
    loop.connections.remove_if([](const auto& connection) { return connection->is_closed(); });
    if (loop.is_stopping && (loop.connections.empty() || now > stop_by_)) return loop.io.stop();
    if (&loop == &loops_.front() && !loop.is_stopping && !std::exchange(is_accepting_, true)) accept();
    timer->expires_after(100ms);
    timer->async_wait([this, &loop, timer](Code) { sweep(loop, timer); });
  }

  void stop() {
    // Orchestrators commonly kill ten seconds after they ask.
    asked_to_stop_at_ = Clock::now();
    stop_by_ = asked_to_stop_at_ + 7s;
    acceptor_.close();
    for (Loop& loop : loops_) asio::post(loop.io, [&loop] { loop.is_stopping = true; });
  }

  HttpOptions options_;
  std::deque<Loop> loops_;
  tcp::acceptor acceptor_;
  tcp::endpoint endpoint_;
  Handler* handler_ = nullptr;
  std::size_t next_loop_ = 0;
  bool is_accepting_ = true;
  std::atomic<int> open_connections_ = 0;
  Clock::time_point asked_to_stop_at_;
  Clock::time_point stop_by_;
};

HttpServer::HttpServer(const HttpOptions& options) : listener_(std::make_unique<Listener>(options)) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return listener_->endpoint().port(); }

bool HttpServer::is_on_loopback() const { return listener_->endpoint().address().is_loopback(); }

Clock::time_point HttpServer::asked_to_stop_at() const { return listener_->asked_to_stop_at(); }

void HttpServer::run(Handler& handler, const std::function<void()>& on_start) {
  listener_->run(handler, on_start);
}

}  // namespace cerca::server
