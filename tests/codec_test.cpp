// Records that can grow.
#include <random>

#include "codec/reader.h"
#include "codec/writer.h"
#include "support.h"

namespace cerca::test {

struct Earlier {
  std::int64_t count = 0;
  std::string name;
  bool operator==(const Earlier&) const = default;
};

void fields(auto& io, codec::Is<Earlier> auto& record) {
  io(2, record.count);
  io(40, record.name);
}

// The same record some releases on, with a field of each kind before, between and after the old ones.
struct Later {
  float share = 0;
  std::int64_t count = 0;
  double weight = 3;
  std::optional<double> price;
  std::vector<Earlier> parts;
  std::string name;
  Time at;
  bool operator==(const Later&) const = default;
};

void fields(auto& io, codec::Is<Later> auto& record) {
  io(1, record.share);
  io(2, record.count);
  io(3, record.weight, 3.0);
  io(4, record.price);
  io(39, record.parts);
  io(40, record.name);
  io(900, record.at);
}

namespace {

Later random_record(std::mt19937_64& random) {
  const auto text = [&] {
    return std::string(random() % 3 == 0 ? 0 : random() % (1U << random() % 16), 'x');
  };
  const auto number = [&] { return std::array{0.0, 3.0, -1.0, 45000.0, 0.1, 0x1p48, 1e300}[random() % 7]; };
  const auto integer = [&] { return static_cast<std::int64_t>(random()) >> random() % 64; };
  Later record{static_cast<float>(random() % 3), integer(), number(), {}, {}, text(),
               kNow + 1ms * (integer() % 999)};
  if (random() % 2 == 0) record.price = number();
  while (random() % 2 == 0) record.parts.emplace_back(integer(), text());
  return record;
}

TEST(Codec, EachReleaseReadsTheOthersRecords) {
  std::mt19937_64 random(1);
  Later reused;
  for (int i = 0; i < 2000; ++i) {
    const Later later = random_record(random);
    const Earlier earlier{later.count, later.name};
    const std::string bytes = codec::encode(later, earlier);

    Earlier seen_by_earlier;
    codec::Reader reader(bytes);
    reader(seen_by_earlier, reused);
    ASSERT_TRUE(reader.at_end());
    ASSERT_EQ(seen_by_earlier, earlier);
    ASSERT_EQ(reused, (Later{.count = later.count, .name = later.name}));
    codec::Reader{bytes}(reused);
    ASSERT_EQ(reused, later);
  }
}

TEST(Codec, TheBytesOfARecordNeverChange) {
  EXPECT_EQ(codec::encode(Later()), std::string(1, '\0'));
  EXPECT_EQ(codec::encode(Later{.count = -2, .weight = 0.5, .price = 300, .name = "ab"}),
            std::string("\x13\x08\x03\x0e\0\0\0\0\0\0\xe0\x3f\x10\xac\x02\xa3\x01\x02"
                        "ab",
                        20));
}

TEST(Codec, ARecordThatIsCutShortOrHasAnotherTypeIsRefused) {
  const std::string bytes = codec::encode(Later{1, 2, 0.1, 4, {{5, "part"}}, "name", kNow});
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_REFUSED(codec::decode<Later>(bytes.substr(0, size)), "damaged");
  EXPECT_REFUSED(codec::decode<Earlier>("\x03\x0b\x01x"), "damaged");
}

}  // namespace
}  // namespace cerca::test
