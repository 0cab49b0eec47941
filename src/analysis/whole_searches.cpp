#include "analysis/whole_searches.h"

#include "codec/writer.h"
#include "schema/search_fields.h"
#include "text/hash.h"

namespace cerca::analysis {

// A cursor serves only a request with the same deciding fields.
std::uint64_t key_of_pages(const LabeledSearch& served) {
  thread_local std::string bytes;
  bytes.clear();
  {
    codec::Writer writer(bytes);
    writer(served.impression.cell, served.impression.is_vouched);
    schema::for_each_deciding_field(
        served.request, [&](int /*tag*/, std::string_view /*name*/, const auto& value) { writer(value); });
  }
  return text::stable_hash(bytes);
}

}  // namespace cerca::analysis
