// Reads "urgente", "el sábado a las 3", "hasta 80 mil" and "en Granada".
#include "words/intents.h"

#include <algorithm>
#include <charconv>

#include "text/check.h"
#include "text/fold.h"

namespace cerca::words {
namespace {

using Kind = Cue::Kind;
using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;

// A value, and the position after its words.
template <class T>
struct Parsed {
  T value;
  std::size_t end;
};

struct Digits {
  std::string_view digits;
  std::string_view letters;  // As in "80mil" or "3pm".
};

Digits digits_of(std::string_view word) {
  const auto count = static_cast<std::size_t>(std::ranges::find_if_not(word, text::is_digit) - word.begin());
  return {word.substr(0, count), word.substr(count)};
}

double value_of(std::string_view digits) {
  double value = 0;
  std::from_chars(digits.begin(), digits.end(), value);
  return value;
}

// An hour as it was said, which may be of the morning or of the afternoon.
struct ClockTime {
  minutes time;
  const Cue* half_of_day = nullptr;
};

struct Date {
  std::chrono::day day;
  const Cue* month;  // Null for any.

  bool is(std::chrono::local_days on) const {
    const std::chrono::year_month_day date(on);
    return date.day() == day &&
           (month == nullptr || std::cmp_equal(static_cast<unsigned>(date.month()), month->from));
  }
};

class IntentReader {
 public:
  IntentReader(const TypedWords& typed, const Cues& cues, const Circumstances& circumstances)
      : typed_(typed), cues_(cues), circumstances_(circumstances), free_(typed.all()) {}

  void read_place(const Places& places) {
    for (std::size_t at = 0; at < typed_.size(); ++at) {
      const Cue* preposition = cue_at(at, {Kind::before_place});
      const auto mention = preposition != nullptr
                               ? places.at(typed_, at + preposition->words.size(), circumstances_.near)
                               : std::nullopt;
      if (!mention) continue;
      found_.of_place = take(at, mention->end);
      return add({.kind = Intent::Kind::place, .value = *mention->place}, found_.of_place);
    }
  }

  TypedIntents read_others(WordSet kept) && {
    free_ &= ~kept;
    for (std::size_t at = 0; at < typed_.size(); ++at) {
      if (has(free_, at) && (cues_.may_start(typed_[at].plain) || text::is_digit(typed_[at].plain[0])))
        read_ceiling(at) || read_past(at) || read_date(at) || read_clock_time(at) || read_phrase(at);
    }
    if (words_of_time_ != 0) add({.kind = Intent::Kind::when, .value = span()}, words_of_time_);
    std::ranges::sort(found_.intents, {},
                      [](const TypedIntent& each) { return std::countr_zero(each.words); });
    return std::move(found_);
  }

 private:
  const Cue* cue_at(std::size_t at, std::initializer_list<Kind> kinds) const {
    return cues_.at(typed_, at, free_, kinds);
  }

  WordSet take(std::size_t first, std::size_t end) {
    free_ &= ~words_between(first, end);
    found_.words |= words_between(first, end);
    return words_between(first, end);
  }

  void add(Intent intent, WordSet words) {
    if (std::ranges::contains(found_.intents, intent.kind,
                              [](const TypedIntent& each) { return each.intent.kind; }))
      return;
    intent.words = typed_.written(words);
    found_.intents.push_back({std::move(intent), words});
  }

  Digits digits_at(std::size_t at) const {
    return at < typed_.size() && has(free_, at) ? digits_of(typed_[at].plain) : Digits();
  }

  // What was typed between a word and the one before it.
  std::string_view gap_before(std::size_t at) const {
    return typed_.text.substr(typed_[at - 1].end, typed_[at].begin - typed_[at - 1].end);
  }

  bool continues_number(std::size_t at, std::string_view marks) const {
    return !digits_at(at).digits.empty() && digits_at(at - 1).letters.empty() && gap_before(at).size() == 1 &&
           marks.contains(gap_before(at)[0]);
  }

  // "80.000", "1,5" or "ciento veinte". Three digits after a mark are thousands, whichever mark it is.
  std::optional<Parsed<double>> number_at(std::size_t at) const {
    std::string digits(digits_at(at).digits);
    if (digits.empty()) {
      std::optional<Parsed<double>> sum;
      for (const Cue* word = nullptr; (word = cue_at(at, {Kind::number})) != nullptr;)
        sum = {(sum ? sum->value : 0) + word->from, at += word->words.size()};
      return sum;
    }
    for (++at; !digits.contains('.') && continues_number(at, ".,"); ++at)
      digits.append(digits_at(at).digits.size() == 3 ? "" : ".").append(digits_at(at).digits);
    return Parsed{value_of(digits), at};
  }

  struct Amount {
    double value;
    double unit = 1;  // What its multipliers come to.
  };

  // "80k", "ochenta mil" or "2 millones y medio".
  std::optional<Parsed<Amount>> amount_at(std::size_t at) const {
    auto number = number_at(at);
    if (!number && cue_at(at, {Kind::multiplier}) != nullptr) number = {1, at};
    if (!number) return std::nullopt;
    auto [value, end] = *number;
    double unit = 1;
    if (const Digits last = end > at ? digits_at(end - 1) : Digits();
        !last.digits.empty() && !last.letters.empty()) {
      const Cue* multiplier = cues_.named(last.letters, Kind::multiplier);
      if (multiplier == nullptr) return std::nullopt;
      unit = multiplier->from;
    }
    for (const Cue* cue = nullptr; (cue = cue_at(end, {Kind::multiplier})) != nullptr;
         end += cue->words.size())
      unit *= cue->from;
    if (const Cue* half = unit > 1 ? cue_at(end, {Kind::half_more}) : nullptr) {
      value += 0.5;
      end += half->words.size();
    }
    return Parsed{Amount{value * unit, unit}, end};
  }

  bool read_ceiling(std::size_t first) {
    const Cue* ceiling = cue_at(first, {Kind::ceiling});
    const std::size_t start = ceiling != nullptr ? first + ceiling->words.size() : first;
    const auto head = ceiling != nullptr ? amount_at(start) : std::nullopt;
    if (!head || cue_at(head->end, {Kind::after_hour}) != nullptr) return false;
    Parsed amount{head->value.value, head->end};
    // "Un millón doscientos mil"
    if (const auto rest = amount_at(head->end);
        rest && rest->value.unit > 1 && rest->value.value < head->value.unit)
      amount = {amount.value + rest->value.value, rest->end};
    const Cue* currency = cue_at(amount.end, {Kind::currency});
    if (currency != nullptr) amount.end += currency->words.size();
    const bool is_money =
        currency != nullptr || head->value.unit > 1 || !text::trim(gap_before(start)).empty();
    // "Hasta 3 pisos" is no price.
    const bool counts_nothing = amount.end == typed_.size() || has(typed_.fillers | ~free_, amount.end) ||
                                cues_.may_start(typed_[amount.end].plain);
    if ((!is_money && !counts_nothing) || amount.value > text::kMaxPrice) return false;
    add({.kind = Intent::Kind::max_price, .value = amount.value}, take(first, amount.end));
    return true;
  }

  // "Desde el lunes" says when the trouble began.
  bool read_past(std::size_t first) {
    const Cue* past = cue_at(first, {Kind::past});
    if (past == nullptr) return false;
    std::size_t end = first + past->words.size();
    for (const Cue* cue = nullptr;
         (cue = cue_at(end, {Kind::days_ahead, Kind::weekdays, Kind::hours_of_day})) != nullptr;)
      end += cue->words.size();
    return take(first, end) != 0;
  }

  // "16 de enero", "January 16th", or the number in "sábado 16".
  bool read_date(std::size_t first) {
    const Cue* month = cue_at(first, {Kind::month});
    const std::size_t at = first + (month != nullptr ? month->words.size() : 0);
    const std::string_view digits = digits_at(at).digits;
    if (digits.empty() || digits.size() > 2 || value_of(digits) < 1 || value_of(digits) > 31 || date_)
      return false;
    std::size_t end = at + 1;
    if (const Cue* after = month == nullptr ? cue_at(end, {Kind::month}) : nullptr) {
      month = after;
      end += after->words.size();
    }
    const bool follows_weekday =
        day_ != nullptr && day_->kind == Kind::weekdays && has(words_of_time_, first - 1);
    if (month == nullptr &&
        (!follows_weekday || !digits_at(at).letters.empty() || continues_number(end, ":") ||
         cue_at(end, {Kind::after_hour, Kind::more_minutes}) != nullptr))
      return false;
    const Date date{std::chrono::day(static_cast<unsigned>(value_of(digits))), month};
    if (month != nullptr && !(std::chrono::month(static_cast<unsigned>(month->from)) / date.day).ok())
      return false;
    date_ = date;
    words_of_time_ |= take(first, end);
    return true;
  }

  bool read_clock_time(std::size_t first) {
    const Cue* before = cue_at(first, {Kind::before_hour});
    std::size_t at = before != nullptr ? first + before->words.size() : first;
    const Cue* spelled = cue_at(at, {Kind::number});
    const Digits hour_digits = digits_at(at);
    if (spelled == nullptr && (hour_digits.digits.empty() || hour_digits.digits.size() > 2)) return false;
    ClockTime clock{
        hours(spelled != nullptr ? spelled->from : static_cast<int>(value_of(hour_digits.digits)))};
    at += spelled != nullptr ? spelled->words.size() : 1;

    const bool has_minutes =
        spelled == nullptr && continues_number(at, ":") && digits_at(at).digits.size() == 2;
    if (has_minutes && value_of(digits_at(at).digits) >= 60) return false;
    if (has_minutes) clock.time += minutes(static_cast<int>(value_of(digits_at(at++).digits)));
    if (const std::string_view letters = spelled == nullptr ? digits_at(at - 1).letters : "";
        !letters.empty()) {
      clock.half_of_day = cues_.named(letters, Kind::after_hour);
      if (clock.half_of_day == nullptr) return false;
    }
    for (const Kind kind : {Kind::more_minutes, Kind::after_hour}) {
      const Cue* cue = cue_at(at, {kind});
      if (cue == nullptr) continue;
      kind == Kind::after_hour ? void(clock.half_of_day = cue) : void(clock.time += minutes(cue->from));
      at += cue->words.size();
    }
    // "A las 3 puertas" counts doors.
    const bool counts_nothing =
        at == typed_.size() || has(typed_.fillers | ~free_, at) || cues_.may_start(typed_[at].plain);
    if (clock.time >= days(1) ||
        (clock.half_of_day == nullptr && !has_minutes && (before == nullptr || !counts_nothing)))
      return false;
    if (!clock_) clock_ = clock;
    words_of_time_ |= take(first, at);
    return true;
  }

  bool read_phrase(std::size_t first) {
    const Cue* cue = cue_at(first, {Kind::now, Kind::cheap, Kind::best, Kind::nothing, Kind::days_ahead,
                                    Kind::weekdays, Kind::hours_of_day});
    if (cue == nullptr) return false;
    const WordSet words = take(first, first + cue->words.size());
    switch (cue->kind) {
      case Kind::nothing: break;
      case Kind::now: add({.kind = Intent::Kind::now}, words); break;
      case Kind::cheap: add({.kind = Intent::Kind::cheap}, words); break;
      case Kind::best: add({.kind = Intent::Kind::best}, words); break;
      default:
        if (const Cue*& part = cue->kind == Kind::hours_of_day ? part_of_day_ : day_; part == nullptr) {
          part = cue;
          words_of_time_ |= words;
        }
    }
    return true;
  }

  // With nothing to say otherwise, a job at three is in the afternoon, and one at eight in the morning.
  minutes time_of_day(minutes now) const {
    const Cue* half = clock_->half_of_day != nullptr ? clock_->half_of_day : part_of_day_;
    const bool is_told = half != nullptr && half->to - half->from <= 12;
    if (clock_->time >= hours(13) || clock_->time < hours(1)) return clock_->time;
    const minutes within_half = clock_->time % hours(12);
    const bool is_small_hours = is_told && half->from >= 18 && within_half < hours(6);
    if (is_small_hours) return within_half + days(1);
    const bool has_passed_today =
        day_ != nullptr && day_->kind == Kind::days_ahead && day_->from == 0 && within_half < now;
    return within_half +
           hours((is_told ? half->from >= 12 : within_half < hours(7) || has_passed_today) ? 12 : 0);
  }

  // The first such span that still has an hour to go, unless the day was said to be today.
  TimeSpan span() const {
    const text::LocalTime now = circumstances_.zone.to_local(circumstances_.now);
    std::chrono::local_days day = floor<days>(now);
    minutes from(0);
    minutes to = days(1);
    if (clock_) {
      from = time_of_day(floor<minutes>(now - day));
      to = from + kTimeForJob;
    } else if (part_of_day_ != nullptr) {
      from = hours(part_of_day_->from);
      to = hours(part_of_day_->to);
    }
    const bool is_weekday = !date_ && day_ != nullptr && day_->kind == Kind::weekdays;
    const auto weekday = [&] { return static_cast<int>(std::chrono::weekday(day).iso_encoding()) - 1; };
    if (date_) {
      while (!date_->is(day)) ++day;
    } else if (day_ != nullptr && !is_weekday) {
      day += days(day_->from);
    } else {
      while (day + to < now + kTimeForJob || (is_weekday && (weekday() < day_->from || weekday() > day_->to)))
        ++day;
    }
    if (is_weekday && to - from == days(1)) to += days(day_->to - weekday());
    const Time end = circumstances_.zone.to_utc({day + to});
    const Time start =
        std::max<Time>(floor<minutes>(circumstances_.now), circumstances_.zone.to_utc({day + from}));
    return {std::min(start, end), end};
  }

  const TypedWords& typed_;
  const Cues& cues_;
  const Circumstances& circumstances_;
  WordSet free_;
  TypedIntents found_;
  // The parts of a time may be far apart.
  const Cue* day_ = nullptr;
  std::optional<Date> date_;
  const Cue* part_of_day_ = nullptr;
  std::optional<ClockTime> clock_;
  WordSet words_of_time_ = 0;
};

}  // namespace

TypedIntents find_intents(const TypedWords& typed, WordSet kept, const Cues& cues, const Places& places,
                          const Circumstances& circumstances) {
  IntentReader reader(typed, cues, circumstances);
  reader.read_place(places);
  return std::move(reader).read_others(kept);
}

}  // namespace cerca::words
