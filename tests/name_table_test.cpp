#include "text/name_table.h"

#include <gtest/gtest.h>

#include <random>

namespace cerca::test {
namespace {

TEST(NameTable, CopiesAnswerAsOneTableWouldAndLeaveTheirOriginalAlone) {
  std::mt19937 random(1);
  text::NameTable whole;
  auto copied = std::make_unique<text::NameTable>();
  for (int i = 0; i < 6000; ++i) {
    const std::string name = std::array{"N", "n", "ñ"}[random() % 3] + std::to_string(random() % 2500);
    auto copy = std::make_unique<text::NameTable>(*copied);
    ASSERT_EQ(copied->size(), whole.size());
    const text::NameId before = copied->find_spelling(name);
    ASSERT_EQ(copy->add(name), whole.add(name));
    ASSERT_EQ(copied->find_spelling(name), before);
    copied = std::move(copy);
  }
  for (text::NameId id = 0; id < whole.size(); ++id) {
    ASSERT_EQ((*copied)[id], whole[id]);
    ASSERT_EQ(copied->find(copied->folded(id)), id);
  }
}

}  // namespace
}  // namespace cerca::test
