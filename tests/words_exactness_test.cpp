// Typed words against their brute-force twin, among writes that change providers' texts.
#include <ranges>

#include "twin_words.h"
#include "world.h"

namespace cerca::test {
namespace {

class WordsExactness : public testing::TestWithParam<int> {};

// Returns how many the words found.
std::size_t check(const World& world, const search::View& view, SearchRequest request) {
  SCOPED_TRACE(request.text);
  const search::Interpretation interpretation(view, request, kNow, search::Interpretation::As::search);
  const WordsAnswer expected = answer_by_words(world.providers, *world.config, interpretation);
  const auto limit = static_cast<std::size_t>(request.limit);
  const SearchResponse first = run(view, request);
  EXPECT_EQ(disagreement(first.results, expected.ranked, limit), "");
  EXPECT_EQ(first.radius_km, expected.radius_km);
  EXPECT_EQ(first.total, expected.ranked.size());
  EXPECT_EQ(first.notice && first.notice->code == Notice::Code::words_left_out,
            expected.left_words_out && !expected.ranked.empty());
  for (const auto& [result, match] : std::views::zip(first.results, expected.matches)) {
    EXPECT_EQ(result.match >= Match::name ? std::optional(result.match) : std::nullopt, match);
    EXPECT_TRUE(match != Match::name || result.highlights.at(0).field == "name");
  }
  if (!first.next_cursor.empty()) {
    request.cursor = first.next_cursor;
    EXPECT_EQ(disagreement(run(view, request).results,
                           {expected.ranked.begin() + request.limit, expected.ranked.end()}, limit),
              "");
    request.cursor.clear();
  }
  if (!expected.ranked.empty()) {
    const index::IndexedProvider& last = *view.index.find(expected.ranked.back().provider->id);
    EXPECT_EQ(search::diagnose(view, last, request, kNow).rank, expected.ranked.size());
  }
  return static_cast<std::size_t>(std::ranges::count_if(expected.matches, &std::optional<Match>::has_value));
}

TEST_P(WordsExactness, AgreesWithBruteForce) {
  std::size_t found = 0;
  for (std::uint64_t seed = 6UZ * GetParam(); seed < 6UZ * GetParam() + 6 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomWords words(seed / 2);
    World world(seed, 40 + seed % 5 * 60, [&](Provider& provider) { words.add_texts(provider); });
    world.config = config::patched(*world.config, RandomWords::config_patch());
    world.rebuild();
    for (int round = 0; round < 12 && !HasFailure(); ++round) {
      // An earlier snapshot must outlast the writes, whole.
      const search::View before = world.view();
      const SearchRequest probe{.near = world.random.request().near,
                                .text = words.typed(world.providers),
                                .radius_km = kMaxRadiusKm};
      const Ids found_before = ids_of(run(before, probe));
      world.churn(round % 4 == 0 ? world.ids / 3 : 1 + world.random.below(5));
      for (auto& [id, provider] : world.providers | std::views::stride(7)) {
        provider.availability = 0.5;
        if (round % 2 == 0) provider.place = world.random.provider(id).place;
        world.writer.upsert(provider);
      }
      world.writer.commit();
      EXPECT_EQ(ids_of(run(before, probe)), found_before);

      const search::View view = world.view();
      for (int i = 0; i < 6; ++i) {
        SearchRequest request = world.random.request();
        if (i % 3 != 0)
          request = {.near = request.near,
                     .radius_km = request.radius_km,
                     .sort = i == 1 ? request.sort : Sort::relevance,
                     .limit = request.limit,
                     .at = request.at};
        request.text = words.typed(world.providers);
        request.prefix = world.random.below(2) == 0;
        request.public_only = request.tags.empty() && world.random.below(2) == 0;
        request.total = true;
        if (!text::trim(request.text).empty()) found += check(world, view, request);
      }
    }
  }
  EXPECT_GT(found, 500U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, WordsExactness, testing::Range(0, 6));

}  // namespace
}  // namespace cerca::test
