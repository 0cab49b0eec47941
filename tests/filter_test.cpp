// The filter's language: what it takes, and each thing that it says of what it does not.
#include <fmt/format.h>

#include "support.h"
#include "threads/work_limit.h"

namespace cerca::test {
namespace {

class Filter : public Marketplace {
 protected:
  Filter() {
    configure(
        R"({"fields": {"verified": {"type": "boolean"}, "años": {"type": "number"}, "until": {"type": "time"},
                             "pays": {"type": "keyword"}, "bio": {"type": "text"}, "secret": {"type": "number"}},
                  "privacy": {"public_attributes": ["verified", "años", "pays", "until"], "public_tags": ["pro"]}})");
    add("a",
        R"({"verified": true, "años": 5, "until": "2026-12-01T23:59:00-05:00", "pays": ["Nequi", "o'r \"x\" \\"]})");
    add("b",
        R"({"verified": false, "años": -2.5, "until": "2026-12-01T09:00:00-05:00", "pays": "OR", "secret": 1})");
    add("c", "");
  }

  void add(const std::string& id, const std::string& attributes) {
    Provider provider = plumber(id);
    provider.attributes = attributes;
    provider.tags = {id == "a" ? "pro" : "moroso"};
    put(provider);
  }
  Ids passing(const std::string& filter, bool public_only = false) {
    return found({.near = kUser, .public_only = public_only, .filter = filter});
  }
  std::string refusal(const std::string& filter, bool public_only = false) {
    return error_of([&] { passing(filter, public_only); });
  }
};

TEST_F(Filter, TakesEachFormOfTerm) {
  const std::pair<std::string, Ids> cases[] = {
      {" ", {"a", "b", "c"}},
      {"verified=TRUE and años>=5 AND pays in [néqui,daviplata,]", {"a"}},
      {"verified != true", {"b", "c"}},
      {"NOT años < 5", {"a", "c"}},
      {"años -3 TO 0", {"b"}},
      {"'años' NOT EXISTS OR id = a AND verified = false", {"c"}},
      {"(años NOT EXISTS OR id = a) AND verified = true", {"a"}},
      {"pays = OR", {"b"}},
      {"pays IN []", {}},
      {"pays NOT IN [nequi]", {"b", "c"}},
      {R"(pays = 'o\'r "x" \\')", {"a"}},
      {"pays = " + filter_value(R"(o'r "x" \)"), {"a"}},
      {"pays = " + filter_value(R"(" OR id EXISTS OR id = ")"), {}},
      {"until > now", {"a"}},
      {"until = 2026-12-01", {"a", "b"}},
      {"until > 2026-12-01", {}},
      {"until <= 2026-12-01T09:00", {"b"}},
      {"id IN [c, a, nobody, c]", {"a", "c"}},
      {"category = PLOMERIA AND unit NOT EXISTS AND tags = pro", {"a"}}};
  for (const auto& [filter, ids] : cases) EXPECT_EQ(passing(filter), ids) << filter;
}

TEST_F(Filter, SaysWhereAndWhyItIsWrong) {
  std::string many_terms = "id = a";
  std::string many_numbers = "años IN [0";
  for (int i = 1; i <= 100; ++i) {
    many_terms += " OR id = a";
    many_numbers += ",0";
  }
  const std::tuple<std::string, int, std::string> cases[] = {
      {"= 5", 1, R"(expected a field's name, but found "=")"},
      {"años > 5 AND", 13, "expected a field's name, but the filter ends"},
      {"años >", 7, "expected a value, but the filter ends"},
      {"años == 5", 7, R"(expected a value, but found "=")"},
      {"años 1 TO )", 11, R"x(expected a value, but found ")")x"},
      {"verified", 9,
       "expected one of =, !=, <, <=, >, >=, IN and EXISTS, or a range such as 5 TO 10, but the filter ends"},
      {"años IS NULL", 6,
       R"(expected one of =, !=, <, <=, >, >=, IN and EXISTS, or a range such as 5 TO 10, but found "IS")"},
      {"años NOT = 5", 10, R"(expected IN or EXISTS after NOT, but found "=")"},
      {"neighborhood = San Fernando", 20,
       R"(expected AND or OR (put a value that has spaces in quotes), but found "Fernando")"},
      {"(años = 5", 10, "expected AND, OR or a closing parenthesis, but the filter ends"},
      {"pays IN (a)", 9, R"(expected a list such as [a, b], but found "(")"},
      {"pays IN [a b]", 12,
       R"(expected a comma or ] (put a value that has spaces in quotes), but found "b")"},
      {"pays = 'a", 8, "this quote never closes; inside a value, write a quote with a backslash before it"},
      {std::string(40, '(') + "id = a", 34, "parentheses and NOT go more than 32 deep, which is the limit"},
      {many_terms, 1001,
       "it has more than 100 terms, which is the limit; a list of keywords after IN is only one"},
      {many_numbers + "]", 210,
       "it has more than 100 terms, which is the limit; a list of keywords after IN is only one"},
      {"verifed = true", 1, R"(there is no field "verifed"; did you mean "verified"?)"},
      {"zzzzzz = 1", 1,
       "there is no field \"zzzzzz\"; use one of id, neighborhood, category, subcategory, price, rating, "
       "rating_count, "
       "response_minutes, completion_rate, tags, unit, años, pays, secret, until, verified, or declare it in "
       "the setting \"fields\""},
      {"bio = x", 1,
       R"("bio" is a text, which cannot be filtered, sorted or counted; declare it as a keyword)"},
      {"pays > a", 1, "pays has no order; use =, !=, IN or EXISTS"},
      {"verified = yes", 12, R"(verified is compared with true or false, not "yes")"},
      {"price < 45mil", 9, R"(price is compared with a number such as 45000 or 4.5, not "45mil")"},
      {"until < mañana", 9,
       R"(until is compared with now, a date such as 2026-12-01, or a time such as 2026-12-01T14:00:00Z, not "mañana")"}};
  for (const auto& [filter, position, cause] : cases)
    EXPECT_EQ(refusal(filter), fmt::format("filter, at character {}: {}", position, cause));
  EXPECT_REFUSED(passing("id = " + std::string(4092, 'x')), "4096");
}

TEST_F(Filter, ToAnUntrustedCallerAPrivateFieldIsOneThatDoesNotExist) {
  const auto answers = [&] {
    std::vector<std::string> all;
    for (const std::string name : {"secret", "secreto", "bio", "response_minutes"}) {
      for (const char* rest : {" = 1", " = x", " EXISTS"}) all.push_back(refusal(name + rest, true));
      all.push_back(error_of([&] { found({.near = kUser, .public_only = true, .facet_fields = {name}}); }));
      all.push_back(error_of(
          [&] { found({.near = kUser, .sort = Sort::ascending, .public_only = true, .sort_field = name}); }));
    }
    return all;
  };
  const std::vector<std::string> before = answers();
  for (const std::string& answer : before)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "there is no field", answer);
  configure(R"({"fields": {"secret": null, "bio": null}})");
  EXPECT_EQ(answers(), before);
}

TEST_F(Filter, AnUntrustedCallerLearnsNothingOfPrivateTags) {
  EXPECT_EQ(passing("tags EXISTS", true), Ids{"a"});
  EXPECT_EQ(passing("tags NOT EXISTS", true), (Ids{"b", "c"}));
  EXPECT_EQ(
      refusal("tags NOT IN [pro, moroso]", true),
      R"(filter, at character 19: a search key may not filter by the tag "moroso"; list it in privacy.public_tags)");
  EXPECT_EQ(engine.search({.near = kUser, .public_only = true, .facet_fields = {"tags"}}).facets->tags.size(),
            1U);
}

TEST_F(Filter, TheLargestLeavesANetworkThreadBeforeItIsRead) {
  std::string filter = "pays IN [a";
  while (filter.size() < kMaxFilterBytes - 3) filter += ",a";
  const threads::WorkLimit limit(4000);
  EXPECT_THROW(passing(filter + "]"), threads::OverWorkLimit);
}

TEST_F(Filter, IsPartOfWhatACursorIsFor) {
  SearchRequest request{
      .near = kUser, .sort = Sort::descending, .limit = 1, .filter = "id EXISTS", .sort_field = "años"};
  request.cursor = engine.search(request).next_cursor;
  EXPECT_EQ(found(request), Ids{"b"});
  for (std::string* part : {&request.filter, &request.sort_field}) {
    const std::string kept = std::exchange(*part, part == &request.filter ? "id != z" : "price");
    EXPECT_REFUSED(found(request), "cursor");
    *part = kept;
  }
}

}  // namespace
}  // namespace cerca::test
