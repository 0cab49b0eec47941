#include "twin_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "json/value.h"
#include "text/fold.h"

namespace cerca::test {
namespace {

using Answer = search::Interpretation::Answer;
using words::Word;

// The lower the closer: as typed, another form, one typo, two typos.
constexpr int kNoMatch = 4;
constexpr std::string_view kCatalogWords[] = {"plomero", "pintor", "b", "c", "d"};

std::string plain(std::string word) {
  for (std::size_t at = 0; (at = word.find("ñ")) != std::string::npos;) word.replace(at, 2, "n");
  return word;
}

int edits(const std::u32string& a, const std::u32string& b) {
  std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      table[i][j] = i == 0 || j == 0 ? i + j
                                     : std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                                                 table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        table[i][j] = std::min(table[i][j], table[i - 2][j - 2] + 1);
    }
  }
  return static_cast<int>(table[a.size()][b.size()]);
}

bool is_spelled_as(const std::string& typed, const std::string& stored) {
  return typed == stored || typed == plain(stored);
}

bool begins(const std::string& typed, const std::string& stored) {
  const std::u32string start = text::code_points(typed);
  const std::u32string whole = text::code_points(stored);
  return start.size() <= whole.size() &&
         std::ranges::equal(start, whole.substr(0, start.size()),
                            [](char32_t a, char32_t b) { return a == b || (a == U'n' && b == U'ñ'); });
}

struct Judged {
  std::optional<Match> match;
  std::array<int, 5> order{};  // The lower the better.
  bool has_whole_name = false;
  bool has_trade_in_name = false;
  std::vector<int> words_in_title;  // By listing.
};

class Judge {
 public:
  Judge(const config::Config& config, const search::Interpretation& interpretation)
      : analyzer_(config.words), roles_(interpretation.roles), request_(interpretation.request) {
    for (const std::string_view word : text::split(request_.text, " ")) typed_.emplace_back(word);
    is_unfinished_ = request_.prefix && !request_.text.ends_with(' ');
  }

  Judged judge(const Provider& provider, bool is_of_trade) {
    const Text name = match_text(provider.name);
    std::vector<int> anywhere = name.closeness;
    Judged judged;
    const auto add = [&](std::string_view text) {
      const std::vector<int> closeness = match_text(text).closeness;
      std::ranges::transform(anywhere, closeness, anywhere.begin(), std::ranges::min);
      words::WordSet sought = roles_.distinctive;
      for (std::size_t i = 0; i < typed_.size(); ++i)
        sought &= name.closeness[i] < kNoMatch ? ~words::word_at(i) : sought;
      return count(sought, closeness);
    };
    add(provider.description);
    for (const Listing& listing : provider.listings) judged.words_in_title.push_back(add(listing.title));
    json::Value::parse_json(provider.attributes).for_each_field([&](const json::Value& field) {
      if (field.name() == "bio" || !request_.public_only) add(field.text());
    });

    const int distinctive = std::popcount(roles_.distinctive);
    const int in_name = count(roles_.distinctive, name.closeness);
    if (count(roles_.distinctive, anywhere) == distinctive) judged.match = Match::text;
    if (in_name > 0 &&
        (2 * in_name > distinctive || 2Z * count(roles_.all, name.closeness) > std::ssize(typed_) ||
         name.has_own_words_typed))
      judged.match = Match::name;
    judged.has_whole_name = in_name == distinctive;
    judged.has_trade_in_name = count(roles_.of_trade, name.closeness) > 0;

    const bool is_by_name = judged.match == Match::name;
    auto& [lacked, typos, by_text, respelled, not_begun] = judged.order;
    by_text = is_by_name ? 0 : 1;
    not_begun = 1;
    for (std::size_t i = 0; i < typed_.size(); ++i) {
      const bool is_meaningful = words::has(roles_.meaningful(), i);
      const int closeness = is_of_trade && words::has(roles_.of_trade, i) ? 0 : anywhere[i];
      const bool counts = is_meaningful ? closeness < kNoMatch : is_by_name && name.closeness[i] < kNoMatch;
      lacked += counts ? 0 : 1;
      typos += counts ? std::max(0, closeness - 1) : 0;
      respelled |= counts && closeness > 0 ? 1 : 0;
      const bool is_first = i == 0 || std::cmp_equal(i, std::countr_zero(roles_.meaningful()));
      if (is_by_name && is_first && name.begun_by.contains(i)) not_begun = 0;
    }
    return judged;
  }

 private:
  struct Text {
    std::vector<int> closeness;  // By typed word.
    std::set<std::size_t> begun_by;
    bool has_own_words_typed = false;
  };

  int count(words::WordSet some, const std::vector<int>& closeness) const {
    int found = 0;
    for (std::size_t i = 0; i < typed_.size(); ++i)
      found += words::has(some, i) && closeness[i] < kNoMatch ? 1 : 0;
    return found;
  }

  bool share_keys(const Word& a, const Word& b) const {
    return std::ranges::any_of(std::views::zip(a.keys, b.keys), [](const auto& pair) {
      const auto& [x, y] = pair;
      return (x.sound != 0 && x.sound == y.sound) || (x.stem != 0 && x.stem == y.stem);
    });
  }

  int closeness_of(const std::string& typed, const std::string& stored) const {
    if (is_spelled_as(typed, stored)) return 0;
    const Word a = analyzer_.analyze(typed);
    const Word b = analyzer_.analyze(stored);
    if (a.kind == Word::Kind::stop || b.kind == Word::Kind::stop) return kNoMatch;
    const bool sounds_alike =
        plain(typed) == plain(stored) || (a.keys[0].sound != 0 && a.keys[0].sound == b.keys[0].sound);
    if (sounds_alike || share_keys(a, b))
      return typed.contains("ñ") && !stored.contains("ñ") ? 2 : sounds_alike || !b.is_filler() ? 1 : kNoMatch;
    const std::u32string letters = text::code_points(plain(typed));
    const int allowed = a.is_filler() || (typed + stored).contains('7') ? 0
                        : letters.size() >= 9                           ? 2
                        : letters.size() >= 5                           ? 1
                                                                        : 0;
    const int needed = edits(letters, text::code_points(plain(stored)));
    return needed <= allowed ? 1 + needed : kNoMatch;
  }

  bool is_own(const std::string& stored) const {
    const Word word = analyzer_.analyze(stored);
    return !word.is_filler() && std::ranges::none_of(kCatalogWords, [&](std::string_view known) {
      return stored == known || share_keys(word, analyzer_.analyze(known));
    });
  }

  const Text& match_text(std::string_view written) {
    const auto [known, is_new] =
        texts_.try_emplace(std::string(written), std::vector(typed_.size(), kNoMatch));
    Text& text = known->second;
    if (!is_new) return text;
    const auto stored = text::split(written, " ") | std::ranges::to<std::vector<std::string>>();
    std::set<std::size_t> typed_whole;
    const auto note = [&](std::size_t i, std::size_t at, int closeness, bool is_whole = true) {
      if (closeness == kNoMatch) return;
      text.closeness[i] = std::min(text.closeness[i], closeness);
      if (at == 0) text.begun_by.insert(i);
      if (is_whole) typed_whole.insert(at);
    };
    for (std::size_t at = 0; at < stored.size(); ++at) {
      for (std::size_t i = 0; i < typed_.size(); ++i) {
        const bool is_meaningful = words::has(roles_.meaningful(), i);
        const auto [pair, is_first] = pairs_.try_emplace({typed_[i], stored[at]});
        if (is_first) pair->second = closeness_of(typed_[i], stored[at]);
        note(i, at, is_meaningful || pair->second == 0 ? pair->second : kNoMatch);
        if (is_unfinished_ && i + 1 == typed_.size() && begins(typed_[i], stored[at])) note(i, at, 0, false);
        if (i > 0 && is_spelled_as(typed_[i - 1] + typed_[i], stored[at])) {
          note(i - 1, at, 0);
          note(i, at, 0);
        }
        for (std::size_t cut = 1; at > 0 && is_meaningful && cut < typed_[i].size(); ++cut) {
          if (!is_spelled_as(typed_[i].substr(0, cut), stored[at - 1]) ||
              !is_spelled_as(typed_[i].substr(cut), stored[at]))
            continue;
          note(i, at - 1, 0);
          note(i, at, 0);
        }
      }
    }
    const bool has_own = std::ranges::any_of(stored, [&](const std::string& word) { return is_own(word); });
    auto own = std::views::iota(0UZ, stored.size()) | std::views::filter([&](std::size_t at) {
                 return has_own ? is_own(stored[at]) : !analyzer_.analyze(stored[at]).is_filler();
               });
    text.has_own_words_typed =
        !typed_whole.empty() && !own.empty() &&
        std::ranges::all_of(own, [&](std::size_t at) { return typed_whole.contains(at); });
    return text;
  }

  words::Analyzer analyzer_;
  words::Roles roles_;
  const SearchRequest& request_;
  std::vector<std::string> typed_;
  bool is_unfinished_ = false;
  std::map<std::string, Text> texts_;
  std::map<std::pair<std::string, std::string>, int> pairs_;
};

struct Found {
  Ranked ranked;
  Judged judged;
};

// From candidates in the plain order, those that match, each provider once.
std::vector<Found> matches_among(const std::vector<Ranked>& listings, Judge& judge,
                                 const search::Interpretation& words,
                                 const std::function<bool(const Ranked&)>& is_of_later_tier) {
  const SearchRequest& request = words.request;
  std::vector<Found> found;
  for (const Ranked& each : listings) {
    const Judged judged =
        judge.judge(*each.provider, words.understood.trade && each.listing->category == request.category);
    const auto title_of = [&](const Ranked& r) {
      return judged.words_in_title[r.listing - r.provider->listings.data()];
    };
    const auto has_better_title = [&](const Ranked& other) {
      const bool is_rival = words.answer != Answer::trade_with_matches_first ||
                            each.listing->category != request.category ||
                            other.listing->category == request.category;
      return other.provider == each.provider && is_rival && title_of(other) > title_of(each);
    };
    if (judged.match && std::ranges::none_of(listings, has_better_title)) found.push_back({each, judged});
  }
  if (request.sort == Sort::relevance)
    std::ranges::stable_sort(
        found, {}, [&](const Found& f) { return std::pair(is_of_later_tier(f.ranked), f.judged.order); });
  std::set<const Provider*> seen;
  std::erase_if(found, [&](const Found& f) { return !seen.insert(f.ranked.provider).second; });
  return found;
}

// At the radius, unless a name with all the words is only farther off.
std::vector<Found> sought_far_enough(double& radius_km, double farthest_km, const auto& find_within) {
  const auto has_whole_name = [](const std::vector<Found>& found) {
    return std::ranges::any_of(found, [](const Found& f) { return f.judged.has_whole_name; });
  };
  std::vector<Found> near = find_within(radius_km);
  if (has_whole_name(near) || radius_km >= farthest_km || !has_whole_name(find_within(farthest_km)))
    return near;
  return find_within(radius_km = farthest_km);
}

std::vector<Found> lifted_within(double radius_km, const Providers& providers, config::Config config,
                                 Judge& judge, const search::Interpretation& words) {
  SearchRequest request = words.request;
  request.radius_km = radius_km;
  // Other trades count as the rest of the category does.
  config.blends_related = true;
  config.affinities[request.category].clear();
  for (const char* other : {"a", "b", "c", "d"}) config.affinities[request.category].push_back({other, 0.5});
  const auto is_ungated = [&](const Provider& provider, const Listing&) {
    return stats::reputation(summarize(provider.stars, config.reputation), config.pinned({3.5, 3}),
                             config.reputation)
               .gate == 1;
  };
  std::vector<Ranked> listings = rank_listings(providers, config, request, is_ungated);
  std::erase_if(listings, [&](const Ranked& each) {
    return each.listing->category != request.category &&
           !judge.judge(*each.provider, false).has_trade_in_name;
  });
  return matches_among(listings, judge, words, [](const Ranked&) { return false; });
}

}  // namespace

WordsAnswer answer_by_words(const Providers& providers, const config::Config& config,
                            const search::Interpretation& interpretation) {
  const SearchRequest& request = interpretation.request;
  const Answer kind = interpretation.answer;
  WordsAnswer answer{.radius_km = request.radius_km.value_or(config.radius_km)};
  if (kind == Answer::nobody) return answer;
  Judge judge(config, interpretation);
  std::vector<Found> found;
  if (kind == Answer::matches || kind == Answer::matches_within_trade) {
    found = sought_far_enough(answer.radius_km, config.widen_max_km, [&](double radius_km) {
      SearchRequest within = request;
      within.radius_km = radius_km;
      return matches_among(rank_listings(providers, config, within), judge, interpretation,
                           [&](const Ranked& r) {
                             return !config.blends_related && !request.category.empty() &&
                                    r.listing->category != request.category;
                           });
    });
    answer.left_words_out = found.empty() && kind == Answer::matches_within_trade;
  } else if (kind == Answer::trade_with_matches_first && request.sort == Sort::relevance) {
    double radius_km = answer.radius_km;
    found = sought_far_enough(radius_km, config.widen_max_km, [&](double within_km) {
      return lifted_within(within_km, providers, config, judge, interpretation);
    });
    found.resize(std::min(found.size(), 3UZ));
  }
  for (const auto& [ranked, judged] : found) {
    answer.ranked.push_back(ranked);
    answer.matches.push_back(judged.match);
  }
  if (kind == Answer::matches || (kind == Answer::matches_within_trade && !answer.left_words_out))
    return answer;
  for (const Ranked& each : rank_providers(providers, config, request)) {
    if (std::ranges::none_of(found, [&](const Found& f) { return f.ranked.provider == each.provider; }))
      answer.ranked.push_back(each);
  }
  answer.matches.resize(answer.ranked.size());
  return answer;
}

RandomWords::RandomWords(std::uint64_t seed)
    : random_(seed), words_{"de", "la", "plomero", "pintores", "unas", "uñas", "cotizar"} {
  for (const std::size_t count = std::array{10UZ, 30UZ, 150UZ}[seed % 3]; words_.size() < count;) {
    std::string made;
    switch (below(5)) {
      case 0: made = mistyped(word()); break;
      case 1: made = word() + std::array{"s", "o", "ando"}[below(3)]; break;
      case 2: made = word() + word(); break;
      default:
        for (std::size_t letters = 2 + below(13); letters > 0; --letters) made += letter();
    }
    if (made.size() < 28) words_.push_back(made);
  }
}

std::string RandomWords::config_patch() {
  return R"({"fields": {"bio": {"type": "text"}, "notes": {"type": "text"}}, "privacy": {"public_attributes": ["bio"]},
             "catalog": [{"category": "a", "synonyms": ["plomero"]},
                         {"category": "b"}, {"category": "c", "synonyms": ["pintor"]}, {"category": "d"}]})";
}

std::string RandomWords::letter() {
  return below(40) == 0 ? std::array{"7", "ж", "h"}[below(3)]
                        : std::array{"a", "e", "o", "a", "n", "ñ", "s", "z", "b", "v", "r", "t"}[below(12)];
}

// A few are common, and most are rare.
std::string RandomWords::word() { return words_[words_.size() - 1 - below(1 + below(words_.size()))]; }

std::string RandomWords::text(std::size_t most_words) {
  std::string joined;
  for (std::size_t count = below(most_words + 1); count > 0; --count)
    joined += (joined.empty() ? "" : " ") + (below(8) == 0 ? words_[below(4)] : word());
  return joined;
}

std::string RandomWords::mistyped(const std::string& word) {
  std::vector<std::string> letters;
  for (const char byte : word)
    (byte & 0xc0) == 0x80 ? letters.back().push_back(byte) : void(letters.emplace_back(1, byte));
  const std::size_t at = below(letters.size());
  switch (below(4)) {
    case 0: letters[at] = letter(); break;
    case 1: letters[at] += letter(); break;
    case 2: letters[at] = letters.size() > 1 ? "" : letters[at]; break;
    default: std::swap(letters[at], letters[std::min(at + 1, letters.size() - 1)]);
  }
  return letters | std::views::join | std::ranges::to<std::string>();
}

void RandomWords::add_texts(Provider& provider) {
  provider.name = text(4);
  provider.description = text(6);
  for (Listing& listing : provider.listings) listing.title = below(2) == 0 ? text(2) : "";
  provider.attributes = fmt::format(R"({{"bio": "{}", "notes": "{}"}})", text(1), text(2));
}

std::string RandomWords::typed(const Providers& providers) {
  const Provider sought =
      providers.empty()
          ? Provider()
          : std::next(providers.begin(), static_cast<std::ptrdiff_t>(below(providers.size())))->second;
  const std::string from = below(3) == 0 ? sought.description : sought.name;
  std::string joined = below(4) == 0 ? words_[below(4)] + " " : "";
  for (const std::string_view stored :
       text::split(from, " ") | std::views::drop(below(2)) | std::views::take(1 + below(3))) {
    std::string each(stored);
    if (below(6) == 0) each = plain(each);
    while (below(4) == 0) each = mistyped(each);
    if (const std::size_t cut = below(4 * each.size()); cut < each.size() && (each[cut] & 0xc0) != 0x80)
      each.insert(cut, " ");
    joined += each + (joined.size() < 25 && below(6) == 0 ? "" : " ");
  }
  if (joined.empty() || below(5) == 0) joined += " " + word() + " ";
  if (below(3) == 0) {
    for (std::size_t cut = 1 + below(8); cut > 0 && joined.size() > 2; --cut) joined.pop_back();
  }
  while (!text::is_utf8(joined)) joined.pop_back();
  return joined;
}

}  // namespace cerca::test
