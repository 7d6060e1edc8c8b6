// Runs every pair of operations through the real optimizer, and has Z3 prove that the result is the
// same for all inputs. Constants and guards come from a seed: --gtest_random_seed=N tries others.

#include <gtest/gtest.h>

#include <random>

#include "harness/compile.h"
#include "ir/parse.h"
#include "proofs/meaning.h"
#include "support/format.h"
#include "support/sources.h"

namespace osmia::proofs {
namespace {

constexpr std::string_view operations[] = {"add",
                                           "sub",
                                           "mul",
                                           "unsigned_divide",
                                           "unsigned_remainder",
                                           "signed_divide",
                                           "signed_remainder",
                                           "bit_and",
                                           "bit_or",
                                           "bit_xor",
                                           "shift_left",
                                           "shift_right",
                                           "signed_shift_right",
                                           "negate",
                                           "zero_extend",
                                           "sign_extend",
                                           "byte_swap",
                                           "compare"};
constexpr std::string_view conditions[] = {
    "equal",          "not_equal",        "less",        "greater_equal",
    "greater",        "less_equal",       "signed_less", "signed_greater_equal",
    "signed_greater", "signed_less_equal"};
constexpr int64_t edges[] = {
    0,  1,    2,         3,         7,         8,          16,        24,        31,
    32, 48,   63,        0x7f,      0x80,      0xff,       0xff00,    0xffff,    -1,
    -2, -256, INT32_MAX, INT32_MIN, 1LL << 31, UINT32_MAX, 1LL << 32, INT64_MAX, INT64_MIN};

// Writes `outer(inner(x))`, where a mask or a check may have told the optimizer something of x.
class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed) {}

  std::string function(std::string_view inner, std::string_view outer) {
    text_ = "function @f(x: \"long\", y: \"long\") -> \"long\" used {\nb0(%x: i64, %y: i64):\n";
    last_ = "%x";
    constant_ = pick(edges);
    is_narrow_ = false;
    if (one_in(3)) apply(one_in(2) ? "bit_and" : "sign_extend");
    if (one_in(3)) guard("b1");
    apply(inner);
    if (one_in(6)) guard("b2");
    apply(outer);
    if (is_narrow_) extend();
    return text_ + format("return.i64 {}\n}}\n", last_);
  }

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }
  template <class Item, std::size_t count>
  Item pick(const Item (&items)[count]) {
    return items[random_() % count];
  }

  void define(const std::string& instruction) {
    last_ = format("%{}", count_++);
    text_ += format("{} = {}\n", last_, instruction);
  }

  void extend() { define(format("{}_extend.i64 {} size 4", one_in(2) ? "zero" : "sign", last_)); }

  // As in lowered C, a wide operation never reads a narrow result.
  std::string_view choose_type() {
    const bool was_narrow = is_narrow_;
    if (one_in(was_narrow ? 4 : 2)) is_narrow_ = !is_narrow_;
    if (was_narrow && !is_narrow_) extend();
    return is_narrow_ ? "i32" : "i64";
  }

  // Many rules need the same constant twice.
  std::string constant() {
    if (!one_in(3)) constant_ = pick(edges);
    return std::to_string(is_narrow_ ? static_cast<int32_t>(constant_) : constant_);
  }

  void guard(std::string_view label) {
    const std::string_view type = choose_type();
    const std::string limit = constant();
    text_ += format("branch.{0} {1} {2}, {3} -> {4}, {4}0\n{4}0:\nreturn.i64 %y\n{4}:\n", type,
                    pick(conditions), last_, limit, label);
  }

  void apply(std::string_view operation) {
    const std::string_view type = choose_type();
    if (operation == "negate") return define(format("negate.{} {}", type, last_));
    if (operation.ends_with("extend") || operation == "byte_swap") {
      const unsigned size = (operation == "byte_swap" ? 2 : 1) << random_() % (is_narrow_ ? 2 : 3);
      return define(format("{}.{} {} size {}", operation, type, last_, size));
    }
    std::string a = last_;
    // A product of two unknowns is beyond the solver, and no rule looks at one.
    std::string b = operation == "mul" || !one_in(4) ? constant() : one_in(2) ? "%x" : "%y";
    if (one_in(6)) std::swap(a, b);
    // C leaves larger counts undefined, and a CPU without 32-bit shifts does not wrap them.
    if (is_narrow_ && operation.find("shift") != operation.npos && b.starts_with('%')) {
      define(format("bit_and.i32 {}, 31", b));
      b = last_;
    }
    const std::string_view condition = operation == "compare" ? pick(conditions) : "";
    define(format("{}.{} {} {}, {}", operation, type, condition, a, b));
  }

  std::mt19937 random_;
  std::string text_;
  std::string last_;
  int64_t constant_ = 0;
  unsigned count_ = 0;
  bool is_narrow_ = false;
};

class Prover {
 public:
  z3::check_result find_difference(const std::string& before, const std::string& after) {
    const z3::check_result result = find_difference(before, after, Division::opaque);
    return result == z3::sat ? find_difference(before, after, Division::exact) : result;
  }

 private:
  z3::check_result find_difference(const std::string& before, const std::string& after,
                                   Division division) {
    const z3::expr differs = (meaning(before, division) != meaning(after, division)).simplify();
    if (differs.is_false()) return z3::unsat;
    z3::solver solver(context_, "QF_UFBV");
    // Counted in steps, so that the outcome does not depend on the machine.
    solver.set("rlimit", 2'000'000u);
    solver.add(differs);
    return solver.check();
  }

  z3::expr meaning(const std::string& text, Division division) {
    Arena arena;
    NameTable names(arena);
    types::TypeTable types(arena);
    Sources sources;
    const ir::Module module = ir::parse(text, sources.add_text("f.ir", text), arena, names, types);
    return meaning_of(context_, *module.symbols.begin()->function.body, division);
  }

  z3::context context_;
};

class Rewrites : public testing::TestWithParam<const char*> {};

TEST_P(Rewrites, KeepTheMeaningOfEachPairOfOperations) {
  constexpr unsigned rounds = 4;
  Writer writer(GTEST_FLAG_GET(random_seed));
  Prover prover;
  unsigned tried = 0;
  unsigned undecided = 0;
  for (const std::string_view inner : operations) {
    for (const std::string_view outer : operations) {
      for (unsigned round = 0; round < rounds; ++round) {
        const std::string before = writer.function(inner, outer);
        const std::string after = harness::compile(before, {"--emit=ir", GetParam()}, "f.ir");
        const z3::check_result difference = prover.find_difference(before, after);
        EXPECT_NE(difference, z3::sat) << before << after;
        ++tried;
        undecided += difference == z3::unknown;
      }
    }
  }
  std::cout << tried - undecided << " proved, " << undecided << " undecided\n";
  EXPECT_LT(undecided, tried / 20);
}

INSTANTIATE_TEST_SUITE_P(Cpus, Rewrites, testing::Values("-mcpu=v1", "-mcpu=v3", "-mcpu=v4"));

TEST(Prover, FindsTheOneInputThatDiffers) {
  const auto function = [](std::string_view body) {
    return format("function @f {{\nb0(%x: i64):\n%1 = {}\nreturn.i64 %1\n}}\n", body);
  };
  Prover prover;
  EXPECT_EQ(prover.find_difference(function("compare.i64 less %x, 7"),
                                   function("compare.i64 less_equal %x, 7")),
            z3::sat);
  EXPECT_EQ(prover.find_difference(function("signed_divide.i64 %x, 2"),
                                   function("signed_shift_right.i64 %x, 1")),
            z3::sat);
  EXPECT_EQ(prover.find_difference(function("mul.i64 %x, 2"), function("add.i64 %x, %x")),
            z3::unsat);
}

}  // namespace
}  // namespace osmia::proofs
