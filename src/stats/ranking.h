#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cerca::stats {

// Gain 2^label − 1, at a position counted from 0.
double discounted_gain(std::uint8_t label, std::size_t position);
double ideal_dcg(std::span<const std::uint8_t> labels, std::size_t depth);

// Of labels in ranked order. Nothing if none is positive.
std::optional<double> ndcg(std::span<const std::uint8_t> labels, std::size_t depth);

// The labels, highest score first. Ties put the worst label first, so that a ranker gets no credit for them.
std::vector<std::uint8_t> in_order_of(std::span<const float> scores, std::span<const std::uint8_t> labels);

// Each value's share of the others that are below it; equal values share theirs.
std::vector<double> percentiles(std::span<const double> values);

// The never-falling sequence nearest to `values`, by weighted least squares.
std::vector<double> monotone_fit(std::span<const double> values, std::span<const double> weights);

}  // namespace cerca::stats
