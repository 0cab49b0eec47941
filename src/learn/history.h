#pragma once

#include <functional>
#include <span>

#include "engine/core.h"
#include "search/impression.h"

// Everything that learns from the log, or reports on it.
namespace cerca::learn {

enum Label : std::uint8_t { kShown, kClick, kContact, kHire, kHireRatedWell };

// An event, or a rating, which implies a hire.
struct Deed {
  std::optional<std::uint64_t> search;  // Its serial.
  std::string provider_id;
  std::string user_id;
  std::string category;
  Time at;
  Label label;
  std::optional<double> stars;
  bool is_rating;
};

struct Served {
  const SearchRequest& request;
  const search::Impression& impression;
  std::span<const std::uint8_t> labels;  // For each result, the highest that it reached.
  std::span<const Deed* const> deeds;    // Those that gave them.

  std::uint8_t best_label() const { return labels.empty() ? std::uint8_t{kShown} : std::ranges::max(labels); }
};

// The log with its events joined. They may have come in any order, late or twice.
class History {
 public:
  explicit History(const Engine& engine, Time since = Time::min());

  // In the order logged. What `visit` is given lasts only for that call.
  void for_each(const std::function<void(const Served&)>& visit) const;
  // Those that name no search, and for which none was found.
  std::span<const Deed> unjoined() const { return std::span(deeds_).first(unjoined_count_); }

  const config::Config& config() const { return *current_.config; }
  bool is_simulated() const { return is_simulated_; }

 private:
  void scan(const std::function<void(const SearchRequest&, const search::Impression&)>& visit) const;
  void join_by_user();

  Time since_;
  engine::VersionedConfig current_;
  bool is_simulated_ = false;
  std::unique_ptr<store::Log> log_;
  std::vector<Deed> deeds_;  // The unjoined first.
  std::size_t unjoined_count_ = 0;
};

}  // namespace cerca::learn
