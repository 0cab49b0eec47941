#pragma once

#include <map>

#include "cerca/log.h"
#include "cerca/report.h"
#include "config/config.h"

namespace cerca::analysis {

// Follows users from words that found nothing to the trade that they then chose from.
class SynonymFinder {
 public:
  explicit SynonymFinder(const Engine& engine) : engine_(engine) {}

  void add(const LabeledSearch& served);
  // The most users first, without the words that the catalog has since been given.
  std::vector<ProposedSynonym> proposals(const config::Config& config) const;

 private:
  struct Miss {
    std::string folded_words;
    std::string words;
    Time at;
  };
  struct Trade {
    std::string category;
    std::string subcategory;
  };
  struct Words {
    std::string as_typed;
    text::Map<Trade> chosen_by_user;
  };

  std::optional<Trade> trade_chosen(const LabeledSearch& served) const;

  const Engine& engine_;
  text::Map<Miss> last_misses_;  // By user.
  std::map<std::string, Words> by_folded_words_;
};

}  // namespace cerca::analysis
