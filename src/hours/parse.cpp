#include <algorithm>
#include <bitset>
#include <string>

#include "cerca/error.h"
#include "hours/schedule.h"
#include "text/fold.h"

namespace cerca::hours {
namespace {

using std::chrono::minutes;

constexpr minutes kDay = std::chrono::hours(24);
constexpr std::array<std::string_view, 8> kDayNames{"mo", "tu", "we", "th", "fr", "sa", "su", "ph"};
constexpr std::size_t kHoliday = 7;
using Days = std::bitset<8>;

// What a word of the full syntax is for, as the code of a message, so that a refusal can say so.
std::string_view feature_of(std::string_view rest) {
  constexpr std::pair<std::string_view, std::string_view> kFeatures[] = {
      {"sunrise sunset dawn dusk (", "sun_times"},
      {"jan feb mar apr may jun jul aug sep oct nov dec easter", "months_and_dates"},
      {"week", "week_numbers"},
      {"sh", "school_holidays"},
      {"[", "nth_weekday"},
      {"+", "open_ended_times"},
      {"\"", "hours_comments"},
      {"|", "fallback_rules"},
      {"/", "repeating_times"},
      {"unknown", "unknown_states"},
  };
  const std::size_t letters = std::ranges::find_if_not(rest, text::is_lower) - rest.begin();
  for (const auto& [words, feature] : kFeatures) {
    if (std::ranges::contains(text::split(words, " "), rest.substr(0, std::max(letters, 1UZ))))
      return feature;
  }
  if (rest.size() >= 4 && rest.starts_with("20") && text::is_digit(rest[2])) return "years";
  return {};
}

class Parser {
 public:
  explicit Parser(std::string_view text) : folded_(text::fold(text)), rest_(folded_) {}

  Schedule parse() {
    rule(false);
    while (!rest_.empty()) {
      const bool additional = take(",");
      if (!additional && !take(";")) refuse();
      if (!rest_.empty()) rule(additional);
    }
    return std::move(schedule_);
  }

 private:
  [[noreturn]] void refuse() const {
    if (const auto feature = feature_of(rest_); !feature.empty()) {
      throw Error("hours_unsupported", {{"field", "hours"}, {"feature", Message(feature)}, {"text", rest_}});
    }
    throw Error(rest_.empty() ? "hours_end_too_soon" : "hours_unreadable",
                {{"field", "hours"}, {"text", rest_}});
  }

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    const std::string_view after = rest_.substr(token.size());
    if (text::is_lower(token.back()) && !after.empty() && text::is_lower(after.front())) return false;
    rest_ = text::trim(after);
    return true;
  }

  bool take_dash() { return take("-") || take("–"); }
  bool at_digit() const { return !rest_.empty() && text::is_digit(rest_.front()); }

  std::optional<std::size_t> day() {
    for (std::size_t i = 0; i < kDayNames.size(); ++i) {
      if (take(kDayNames[i])) return i;
    }
    return std::nullopt;
  }

  Days days() {
    Days chosen;
    for (auto first = day(); first; first = day()) {
      const std::optional<std::size_t> last = *first != kHoliday && take_dash() ? day() : first;
      if (!last || (*last == kHoliday && *first != kHoliday)) refuse();
      for (std::size_t i = *first; i != *last; i = (i + 1) % 7) chosen.set(i);
      chosen.set(*last);
      if (!take(",")) break;
    }
    return chosen;
  }

  minutes clock(minutes latest) {
    const std::size_t colon = rest_.find(':');
    if ((colon != 1 && colon != 2) || rest_.size() < colon + 3) refuse();
    const std::string digits = std::string(rest_.substr(0, colon)).append(rest_.substr(colon + 1, 2));
    if (!std::ranges::all_of(digits, text::is_digit)) refuse();
    const int number = std::stoi(digits);
    const minutes time(number / 100 * 60 + number % 100);
    if (number % 100 > 59 || time > latest) refuse();
    take(rest_.substr(0, colon + 3));
    return time;
  }

  std::vector<Span> spans() {
    std::vector<Span> result;
    while (true) {
      const minutes begin = clock(kDay - minutes(1));
      if (!take_dash()) refuse();
      const minutes end = clock(2 * kDay);
      result.push_back({begin, end > begin ? end : end + kDay});
      // A comma before a day starts another rule, and is not this one's.
      const std::string_view before = rest_;
      if (take(",") && at_digit()) continue;
      rest_ = before;
      return result;
    }
  }

  // A rule replaces what earlier ones said of its days; after a comma, it adds to that.
  void rule(bool additional) {
    const std::size_t size_before = rest_.size();
    Days chosen = days();
    if (chosen.none()) chosen = 0x7f;
    std::vector<Span> open{{minutes(0), kDay}};
    if (!take("24/7") && at_digit()) open = spans();
    const bool off = take("off") || take("closed");
    if (off && open.front().end - open.front().begin != kDay) {
      throw Error("hours_partly_closed", {{"field", "hours"}});
    }
    take("open");
    if (rest_.size() == size_before) refuse();
    if (chosen[kHoliday] && !schedule_.holidays) schedule_.holidays.emplace();
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      if (!chosen[i]) continue;
      std::vector<Span>& spans = i == kHoliday ? *schedule_.holidays : schedule_.weekdays[i];
      if (off || !additional) spans.clear();
      if (!off) spans.append_range(open);
    }
  }

  std::string folded_;
  std::string_view rest_;
  Schedule schedule_;
};

}  // namespace

Schedule parse_schedule(std::string_view text) { return Parser(text).parse(); }

}  // namespace cerca::hours
