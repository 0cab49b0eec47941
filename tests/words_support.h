#pragma once

#include "support.h"
#include "synthetic/marketplace.h"

namespace cerca::test {

// A marketplace with the Spanish catalog.
class WithCatalog : public Marketplace {
 protected:
  WithCatalog() { configure(std::string(synthetic::starter_catalog())); }

  static Provider named(const std::string& name, std::string category = "plomería", double km = 0) {
    return {.id = name, .name = name, .place = north_of(kUser, km), .listings = {{std::move(category)}}};
  }
  // A square of about a kilometre.
  static Neighborhood square(std::string name, Place center) {
    const auto corner = [&](double north, double east) {
      return Place{center.lat + north / 200, center.lon + east / 200};
    };
    return {std::move(name), {{corner(-1, -1), corner(-1, 1), corner(1, 1), corner(1, -1)}}};
  }

  SearchResponse ask(std::string_view text, bool prefix = false) {
    return engine.search({.near = kUser, .text = std::string(text), .prefix = prefix});
  }
  Ids found_by(std::string_view text, bool prefix = false) { return ids_of(ask(text, prefix)); }
  std::string trade_of(std::string_view text, bool prefix = false) {
    const auto trade = ask(text, prefix).understood->trade;
    return trade ? trade->category + "/" + trade->subcategory : "-";
  }
  std::string category_of(std::string_view text) {
    const std::string trade = trade_of(text);
    return trade.substr(0, trade.find('/'));
  }
};

}  // namespace cerca::test
