#include "support.h"

namespace cerca::test {
namespace {

using Errors = Marketplace;

Error thrown_by(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return {Error::Kind::invalid, "nothing was thrown"};
}

TEST_F(Errors, HaveACodeAndASentenceInEachLanguage) {
  const Error error = thrown_by([&] { engine.write(Delete{"nadie"}); });
  EXPECT_EQ(error.code(), "unknown_provider");
  EXPECT_EQ(error.kind(), Error::Kind::not_found);
  EXPECT_EQ(error.field(), "id");
  EXPECT_STREQ(error.what(), R"(there is no provider "nadie")");
  EXPECT_EQ(error.message().text(Language::spanish), R"(no existe el proveedor "nadie")");
}

TEST_F(Errors, KeepTheirCauseInsideAContext) {
  const Error error = Error("unreadable_number").within("in_row", {{"row", 7}});
  EXPECT_STREQ(error.what(), "row 7: it is not a number");
  const Error named = error.about("price");
  EXPECT_EQ(named.message().text(Language::spanish), "fila 7: price no es un número");
  EXPECT_EQ(named.code(), "not_number");
  EXPECT_EQ(named.field(), "price");
}

TEST_F(Errors, NeverReadAUsersTextAsAPlaceholder) {
  EXPECT_STREQ(thrown_by([&] { engine.write(Delete{"{field}"}); }).what(),
               R"(there is no provider "{field}")");
}

TEST_F(Errors, OfAProgramsOwnPassThrough) {
  const Error error = thrown_by([&] {
    engine.import([]() -> std::optional<ProviderUpdate> { throw Error::invalid("phone", "is {odd}"); });
  });
  EXPECT_STREQ(error.what(), "phone is {odd}");
  EXPECT_EQ(error.code(), "other");
  EXPECT_EQ(error.kind(), Error::Kind::invalid);
  EXPECT_EQ(error.field(), "phone");
}

}  // namespace
}  // namespace cerca::test
