#include "files/provider_rows.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "schema/check.h"

namespace cerca::files {
namespace {

using schema::field_named;

// The column that a field was read from, for messages.
const Field* column_of(const Field& field, const Columns& columns) {
  if (field.type == schema::Type::stars)
    return columns[field_named("stars_5")] ? &field_named("stars_5") : &field_named("rating");
  if (field.type == schema::Type::listings) return &field_named("category");
  return &field == &field_named("lat") && columns[field_named("location")] ? &field_named("location")
                                                                           : &field;
}

template <class T>
bool says_nothing(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return false;
  } else {
    return value == T();
  }
}

}  // namespace

void add_bad_row(FileReport& report, BadRow row) {
  if (++report.bad_row_count <= FileReport::kMaxBadRowsKept) report.bad_rows.push_back(std::move(row));
}

ProviderRows::ProviderRows(const Table& table, const Columns& columns, const RowReader& reader,
                           const config::Market& market, Time now, FileReport& report)
    : table_(table),
      columns_(columns),
      reader_(reader),
      market_(market),
      now_(now),
      report_(report),
      next_with_same_id_(table.size(), kNoRow),
      is_first_(table.size()) {
  boost::unordered_flat_map<std::string_view, std::uint32_t> last_row_of;
  last_row_of.reserve(table.size());
  for (std::size_t row = 0; row < table.size(); ++row) {
    const auto [last, is_new] = last_row_of.emplace(reader.cell(row, field_named("id")).value_or(""), row);
    is_first_[row] = is_new;
    if (!is_new) last->second = next_with_same_id_[last->second] = static_cast<std::uint32_t>(row);
  }
}

std::optional<ProviderUpdate> ProviderRows::next() {
  std::optional<ProviderUpdate> provider;
  for (; !provider && position_ < table_.size(); ++position_) {
    if (!is_first_[position_]) continue;
    for (std::size_t row = position_; row != kNoRow; row = next_with_same_id_[row]) {
      try {
        auto [update, drops_rating] = reader_.read(row);
        schema::check(update, market_, now_);
        ratings_dropped_ += drops_rating ? 1 : 0;
        ratings_without_count_ += update.rating_count_is_assumed && rating_count(*update.stars) > 0 ? 1 : 0;
        if (update.place) places_.emplace_back(*update.place, table_.number(row));
        if (provider) {
          join(*provider, std::move(update), last_row_);
        } else {
          provider = std::move(update);
          last_row_ = row;
        }
      } catch (const Error& error) {
        refuse(row, error);
      }
    }
  }
  return provider;
}

// A later row may repeat the provider's own fields or leave them empty, but not contradict them.
void ProviderRows::join(ProviderUpdate& provider, ProviderUpdate row, std::size_t first_row) const {
  // On a copy without the listings, so that a refused row leaves nothing behind.
  auto listings = std::exchange(provider.listings, std::nullopt);
  ProviderUpdate joined = provider;
  provider.listings = std::move(listings);
  const auto agree = [&](const Field& field, auto& kept, const auto& given) {
    if (!given || says_nothing(*given) || kept == given) return;
    if (kept && !says_nothing(*kept))
      throw Error("rows_disagree",
                  {{"field", column_of(field, columns_)->name}, {"row", table_.number(first_row)}});
    kept = given;
  };
  schema::for_each_member<schema::Scope::provider>([&](const Field& field, auto member) {
    // Each row may be in another place, and have been seen at another time.
    const bool may_differ = field.type == schema::Type::place || &field == &field_named("neighborhood") ||
                            &field == &field_named("last_active");
    if constexpr (requires { joined.*member.change = Provider().*member.value; }) {
      if (!may_differ) agree(field, joined.*member.change, row.*member.change);
    }
  });
  for (Attribute& given : row.attribute_changes) {
    const auto kept = std::ranges::find(joined.attribute_changes, given.key, &Attribute::key);
    if (kept == joined.attribute_changes.end()) {
      joined.attribute_changes.push_back(std::move(given));
    } else if (kept->json.empty()) {
      *kept = std::move(given);
    } else if (!given.json.empty() && given != *kept) {
      throw Error("rows_disagree", {{"field", "attributes." + given.key}, {"row", table_.number(first_row)}});
    }
  }
  agree(field_named("version"), joined.version, row.version);
  joined.rating_count_is_assumed = joined.rating_count_is_assumed || row.rating_count_is_assumed;
  joined.last_active = std::max(joined.last_active, row.last_active);
  if (!joined.neighborhood || joined.neighborhood->empty()) joined.neighborhood = row.neighborhood;
  if (row.listings) {
    ListingUpdate& listing = row.listings->front();
    if (listing.place && !*listing.place && row.place != joined.place) listing.place = row.place;
    if (!provider.listings) provider.listings.emplace();
    if (provider.listings->size() == schema::kMaxListings) throw Error("too_many_rows", {{"field", "id"}});
    provider.listings->push_back(std::move(listing));
  }
  joined.listings = std::move(provider.listings);
  provider = std::move(joined);
}

void ProviderRows::refuse(std::size_t row, const Error& error) {
  BadRow bad{.row = table_.number(row), .cause = error};
  const Field* blamed = columns_.find(error.field());
  if (blamed != nullptr && blamed->is_declared() && !columns_[*blamed]) blamed = &field_named("attributes");
  const Field* field = blamed == nullptr ? nullptr : column_of(*blamed, columns_);
  if (field != nullptr && columns_[*field].column) {
    bad.column = table_.header[*columns_[*field].column];
    bad.value = reader_.cell(row, *field).value_or("");
  } else if (field != nullptr && !columns_[*field]) {
    bad.cause = error.within("without_column", {{"name", field->name}});
  }
  add_bad_row(report_, std::move(bad));
}

void ProviderRows::add_notices() const {
  // With no such column, the report has said so already.
  if (ratings_without_count_ > 0 && columns_[field_named("rating_count")]) {
    report_.notices.push_back(fmt::format(
        "a rating with no count was taken for one rating, in {} of the rows", ratings_without_count_));
  }
  if (ratings_dropped_ > 0) {
    report_.notices.push_back(fmt::format(
        "a rating with a count of 0 was taken for no rating, in {} of the rows", ratings_dropped_));
  }
  note_swapped_places();
}

void ProviderRows::note_swapped_places() const {
  if (places_.empty() || market_.area) return;
  const auto median = [&](double Place::* axis) {
    std::vector<double> values;
    for (std::size_t i = 0; i < places_.size(); i += places_.size() / 1000 + 1)
      values.push_back(places_[i].first.*axis);
    std::ranges::sort(values, {}, [](double value) { return std::abs(value); });
    return values[(values.size() - 1) / 2];
  };
  const Place middle{median(&Place::lat), median(&Place::lon)};
  const auto is_near = [&](double lat, double lon) {
    return std::abs(lat - middle.lat) < 5 && std::abs(lon - middle.lon) < 5;
  };
  std::vector<std::size_t> rows;
  for (const auto& [place, row] : places_) {
    if (rows.size() < 10 && !is_near(place.lat, place.lon) && is_near(place.lon, place.lat))
      rows.push_back(row);
  }
  constexpr std::string_view kRemedy = "set market.area to have such rows refused";
  if (!rows.empty())
    report_.notices.push_back(
        fmt::format("lat and lon look swapped in row {}; {}", fmt::join(rows, ", "), kRemedy));
  if (middle.lat < -60)
    report_.notices.push_back(
        fmt::format("most rows are in Antarctica, so lat and lon look swapped; {}", kRemedy));
}

}  // namespace cerca::files
