#pragma once

#include <cmath>

#include "codec/bytes.h"
#include "feedback/ledger.h"

// Each `fields` function is a stored format; codec/bytes.h has the rules.
namespace cerca::feedback {

void fields(auto& io, codec::Is<TrackRecord> auto& record) {
  io(1, record.as_of);
  io(2, record.chosen);
  io(3, record.expected);
  io(4, record.generation);
}

void fields(auto& io, codec::Is<PastHire> auto& hire) {
  io(1, hire.provider_id);
  io(2, hire.stars);
  io(3, hire.provider);
  io(4, hire.generation);
}

void fields(auto& io, codec::Is<UserHistory> auto& history) {
  io(1, history.hires);
  io(2, history.price_taste);
}

void fields(auto& io, codec::Is<Showing> auto& showing) {
  io(1, showing.provider);
  io(2, showing.dearness, NAN);
  io(3, showing.reached);
  io(4, showing.expected);
  io(5, showing.is_counted);
  io(6, showing.is_chosen);
}

void fields(auto& io, codec::Is<Page> auto& page) {
  io(1, page.serial);
  io(2, page.time);
  io(3, page.first_position, 1U);
  io(4, page.showings);
}

void fields(auto& io, codec::Is<HireReport> auto& report) {
  io(1, report.provider_id);
  io(2, report.source);
  io(3, report.at);
  io(4, report.stars);
  io(5, report.generation);
  io(6, report.names_search);
}

void fields(auto& io, codec::Is<Ledger> auto& ledger) {
  io(1, ledger.pages);
  io(2, ledger.hires);
}

}  // namespace cerca::feedback
