#pragma once

#include "server/deployment.h"
#include "server/fair_workers.h"
#include "server/metrics.h"
#include "server/route.h"

namespace cerca::server {

using PathParameters = std::array<std::string_view, 2>;

// Finds a request's route, checks the caller's right to it, and turns failures into problem documents.
class Api final : public Handler {
 public:
  Api(Engine engine, AccessOptions access, Deployment deployment = {});
  // Waits for the work under way.
  ~Api() override;

  std::size_t body_limit(const Request& request) override;
  void handle(Exchange& exchange) override;
  void refuse(Exchange& exchange, const Problem& problem) override;

  const Metrics& metrics() const { return metrics_; }
  const Access& access() const { return access_; }
  const Deployment& deployment() const { return deployment_; }
  bool is_stopping() const { return is_stopping_; }

 private:
  friend Call;
  struct Workers;

  // routes_.size() if there is none.
  std::size_t find_route(const Request& request, PathParameters& parameters) const;
  void answer(Call& call);
  static void run(const Route& route, Call& call);
  void check_deployment(const Route& route) const;
  void answer_unrouted(Call& call) const;
  void add_cors_headers(Exchange& exchange) const;
  void post(bool is_lengthy, std::function<void()> work);
  FairWorkers& background();
  void run_and_send(Call& call, const std::function<void(Call&)>& work);

  Engine engine_;
  RateLimiter rate_limiter_;
  Access access_;
  Deployment deployment_;
  Routes routes_;
  Metrics metrics_;
  std::atomic<std::int64_t> last_logged_second_ = 0;
  std::atomic<bool> is_stopping_ = false;
  std::unique_ptr<Workers> workers_;
};

}  // namespace cerca::server
