// Work on several threads gives what one thread would.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "harness/compile.h"
#include "support/format.h"
#include "support/workers.h"

namespace osmia {
namespace {

// Enough work for helpers to start, in functions that share their callees.
std::string many_programs(std::string_view statement) {
  std::string source = R"(
    struct node { int pad; struct { long a, b; } in; struct node *next; }
        __attribute__((preserve_access_index));
    static __attribute__((noinline)) long leaf(struct node *n) { return n->in.b * n->pad; }
    static inline __attribute__((always_inline)) long walk(struct node *n, int steps) {
      long sum = 0;
      _Pragma("unroll") for (int i = 0; i < steps; i++, n = n->next) sum += n->in.a ? leaf(n) : i;
      return sum;
    })";
  for (int index = 0; index < 40; ++index) {
    source += format("\nlong f{}(struct node *n) {{ {} return walk(n, {}); }}", index, statement,
                     10 + index * 7 % 30);
  }
  return source;
}

std::string errors_of(const std::string& source, const char* threads) {
  try {
    harness::compile(source, {threads, "-Rpass=inline", "-Rpass-missed=unroll"});
  } catch (const harness::Fault& fault) {
    return fault.what();
  }
  return "";
}

TEST(Threads, DoNotChangeTheObject) {
  const std::string source = many_programs("");
  const std::string expected = harness::compile(source, {"--threads=1"});
  for (const char* threads : {"--threads=2", "--threads=3", "--threads=64"}) {
    EXPECT_TRUE(harness::compile(source, {threads}) == expected) << threads;
  }
}

TEST(Threads, DoNotChangeTheMessages) {
  const std::string source = many_programs("while (n->pad * 0.5) n = n->next;");
  const std::string expected = errors_of(source, "--threads=1");
  EXPECT_THAT(expected, testing::HasSubstr("inlined 'walk' into 'f39'"));
  EXPECT_THAT(expected, testing::HasSubstr("too many errors"));
  EXPECT_EQ(errors_of(source, "--threads=4"), expected);
}

TEST(Workers, DeliverInOrderUpToTheFirstFailure) {
  Workers workers(4);
  std::vector<std::size_t> delivered;
  const auto work = [](std::size_t index) {
    std::this_thread::sleep_for(std::chrono::microseconds(index % 3 * 200));
    if (index >= 50) throw std::runtime_error(std::to_string(index));
  };
  EXPECT_THAT(
      [&] { workers.run(100, work, [&](std::size_t index) { delivered.push_back(index); }); },
      testing::ThrowsMessage<std::runtime_error>("50"));
  std::vector<std::size_t> expected(51);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(delivered, expected);

  std::atomic<std::size_t> sum = 0;
  workers.run(100, [&](std::size_t index) { sum += index; }, [](std::size_t) {});
  EXPECT_EQ(sum, 4950);
}

}  // namespace
}  // namespace osmia
