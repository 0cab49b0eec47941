#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Merge patches as plain JSON objects. Nothing here checks that the result is a configuration.
namespace cerca::config {

// Unpins learning.model, so that whichever model is live ranks.
inline constexpr std::string_view kUseLiveModel = R"({"learning": {"model": null}})";

// The dotted path of each value that the patch sets.
std::vector<std::string> paths_in(std::string_view patch);

std::string overlaid(std::string_view document, std::span<const std::string> patches);
std::string overlaid(std::string_view document, std::string_view patch);

// The patch that gives back what `document` has where `patch` would change it.
std::string inverse_of(std::string_view patch, std::string_view document);

// The whole catalog of `document`, with one more synonym for a trade.
std::string patch_adding_synonym(std::string_view document, const std::string& words,
                                 const std::string& category, const std::string& subcategory);

}  // namespace cerca::config
