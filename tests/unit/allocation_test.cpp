// Random IR with more live values than registers goes straight to the code generator. What it
// computes is compared with what the same statements compute here.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <random>

#include "harness/compile.h"
#include "harness/runner.h"
#include "support/format.h"

namespace osmia::codegen {
namespace {

struct State {
  std::vector<uint64_t> variables;
  std::optional<uint64_t> result;
};
using Effect = std::function<void(State&)>;

constexpr std::string_view callee = R"(
function @mix(a: "long", b: "long", c: "long") -> "long" internal {
b0(%a: i64, %b: i64, %c: i64):
  %d = mul.i64 %a, 3
  %e = sub.i64 %d, %b
  %f = bit_xor.i64 %e, %c
  return.i64 %f
}
)";

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed), names_(2 + below(16)) {
    text_ = "function @f(x: \"long\", y: \"long\") -> \"long\" used {\nb0(%x: i64, %y: i64):\n";
    for (std::size_t i = 0; i < names_.size(); ++i) {
      names_[i] = define(format("add.i64 {}, {}", i % 2 ? "%x" : "%y", i));
    }
    body_ = statements(3);
    finish_ = finish();
    text_ += "}\n";
  }

  std::string text() const { return std::string(callee) + text_; }

  uint64_t evaluate(uint64_t x, uint64_t y) const {
    State state;
    for (std::size_t i = 0; i < names_.size(); ++i) state.variables.push_back((i % 2 ? x : y) + i);
    body_(state);
    if (!state.result) finish_(state);
    return *state.result;
  }

 private:
  // A variable, or now and then a constant.
  struct Input {
    std::string text;
    std::function<uint64_t(const State&)> value;
  };

  unsigned below(std::size_t bound) { return random_() % bound; }
  unsigned variable() { return below(names_.size()); }
  std::string new_name() { return format("%v{}", counter_++); }
  std::string new_block() { return format("b{}", ++counter_); }
  void line(const std::string& text) { text_ += text + "\n"; }

  std::string define(const std::string& instruction) {
    const std::string name = new_name();
    line(name + " = " + instruction);
    return name;
  }

  Input input() {
    if (below(6) == 0) {
      const uint64_t number = below(2) ? below(3) : 0x123456789ab;
      return {format("{}:i64", number), [=](const State&) { return number; }};
    }
    const unsigned index = variable();
    return {names_[index], [=](const State& state) { return state.variables[index]; }};
  }

  std::vector<unsigned> some_variables() {
    std::vector<unsigned> all(names_.size());
    std::iota(all.begin(), all.end(), 0);
    for (std::size_t i = all.size(); i > 1; --i) std::swap(all[i - 1], all[below(i)]);
    all.resize(1 + below(all.size()));
    return all;
  }

  std::string arguments(const std::vector<unsigned>& passed) const {
    std::string text;
    for (const unsigned index : passed) text += (text.empty() ? "" : ", ") + names_[index];
    return text;
  }

  std::string parameters(const std::vector<unsigned>& passed) {
    std::string text;
    for (const unsigned index : passed) {
      names_[index] = new_name();
      text += (text.empty() ? "" : ", ") + names_[index] + ": i64";
    }
    return text;
  }

  // Only the `passed` variables keep what the body does to them.
  static void run_scoped(const Effect& body, const std::vector<unsigned>& passed, State& state) {
    State inner = state;
    body(inner);
    for (const unsigned index : passed) state.variables[index] = inner.variables[index];
    state.result = inner.result;
  }

  Effect statements(int depth) {
    std::vector<Effect> effects(below(7));
    for (Effect& effect : effects) effect = statement(depth);
    return [=](State& state) {
      for (const Effect& effect : effects) {
        if (!state.result) effect(state);
      }
    };
  }

  Effect statement(int depth) {
    switch (below(depth > 0 ? 12 : 8)) {
      case 0: return call();
      case 1: return assembly();
      case 2: return assignment();
      case 3: return exchange();
      case 8:
      case 9: return choice(depth);
      case 10: return loop(depth);
      case 11: return early_return();
      default: return arithmetic();
    }
  }

  Effect arithmetic() {
    const unsigned kind = below(3);
    const Input a = input();
    const Input b = input();
    const unsigned to = variable();
    const char* name = kind == 0 ? "add" : kind == 1 ? "sub" : "bit_xor";
    names_[to] = define(format("{}.i64 {}, {}", name, a.text, b.text));
    return [=](State& state) {
      const uint64_t x = a.value(state);
      const uint64_t y = b.value(state);
      state.variables[to] = kind == 0 ? x + y : kind == 1 ? x - y : x ^ y;
    };
  }

  Effect assignment() {
    const Input from = input();
    const unsigned to = variable();
    names_[to] = from.text;
    return [=](State& state) { state.variables[to] = from.value(state); };
  }

  Effect exchange() {
    const unsigned a = variable();
    const unsigned b = variable();
    std::swap(names_[a], names_[b]);
    return [=](State& state) { std::swap(state.variables[a], state.variables[b]); };
  }

  Effect call() {
    const Input a = input();
    const Input b = input();
    const Input c = input();
    const unsigned to = variable();
    names_[to] = define(format("call.i64 @mix(i64 {}, i64 {}, i64 {})", a.text, b.text, c.text));
    return [=](State& state) {
      state.variables[to] = (a.value(state) * 3 - b.value(state)) ^ c.value(state);
    };
  }

  Effect assembly() {
    const Input a = input();
    const Input b = input();
    const unsigned to = variable();
    const unsigned clobbered = below(10);
    const unsigned fixed = (clobbered + 1 + below(9)) % 10;
    const std::string result = names_[to] = new_name();
    const std::string place = below(3) == 0 ? format("fixed {} ", fixed) : "";
    if (below(2)) {
      line(format(R"(assembly "r{} = 7; %{{0}} -= %{{1}}" (register64 {}in {} out {}: i64, )"
                  "register64 in {}) clobbers {}",
                  clobbered, place, a.text, result, b.text, 1 << clobbered));
    } else {
      line(format(R"(assembly "r{} = 7; %{{0}} = %{{1}}; %{{0}} -= %{{2}}" (register64 )"
                  "early_clobber out {}: i64, register64 {}in {}, register64 in {}) clobbers {}",
                  clobbered, result, place, a.text, b.text, 1 << clobbered));
    }
    return [=](State& state) { state.variables[to] = a.value(state) - b.value(state); };
  }

  // Ends the block. The result says whether the first edge is taken.
  std::function<bool(const State&)> branch(const std::string& first, const std::string& second) {
    const Input a = input();
    const Input b = input();
    const unsigned kind = below(3);
    const char* name = kind == 0 ? "less" : kind == 1 ? "no_bits" : "signed_greater_equal";
    line(format("branch.i64 {} {}, {} -> {}, {}", name, a.text, b.text, first, second));
    return [=](const State& state) {
      const uint64_t x = a.value(state);
      const uint64_t y = b.value(state);
      return kind == 0 ? x < y : kind == 1 ? (x & y) == 0 : int64_t(x) >= int64_t(y);
    };
  }

  Effect choice(int depth) {
    const std::vector<unsigned> passed = some_variables();
    const std::vector<std::string> before = names_;
    const std::string blocks[] = {new_block(), new_block()};
    const std::string join = new_block();
    const unsigned arms = 1 + below(2);
    const auto holds =
        branch(blocks[0], arms == 2 ? blocks[1] : format("{}({})", join, arguments(passed)));
    Effect effects[] = {{}, [](State&) {}};
    for (unsigned arm = 0; arm < arms; ++arm) {
      line(blocks[arm] + ":");
      effects[arm] = statements(depth - 1);
      line(format("jump {}({})", join, arguments(passed)));
      names_ = before;
    }
    line(format("{}({}):", join, parameters(passed)));
    return [=](State& state) { run_scoped(effects[holds(state) ? 0 : 1], passed, state); };
  }

  Effect loop(int depth) {
    const std::vector<unsigned> passed = some_variables();
    const std::string header = new_block();
    const std::string body = new_block();
    const std::string after = new_block();
    const std::string counter = new_name();
    const unsigned passes = below(4);
    line(format("jump {}(0, {})", header, arguments(passed)));
    line(format("{}({}: i64, {}):", header, counter, parameters(passed)));
    line(format("branch.i64 less {}, {} -> {}, {}\n{}:", counter, passes, body, after, body));
    const std::vector<std::string> before = names_;
    const Effect effect = statements(depth - 1);
    const std::string next = define(format("add.i64 {}, 1", counter));
    line(format("jump {}({}, {})\n{}:", header, next, arguments(passed), after));
    names_ = before;
    return [=](State& state) {
      for (unsigned i = 0; i < passes && !state.result; ++i) run_scoped(effect, passed, state);
    };
  }

  Effect early_return() {
    const std::string leave = new_block();
    const std::string stay = new_block();
    const auto holds = branch(leave, stay);
    const Input result = input();
    line(format("{}:\nreturn.i64 {}\n{}:", leave, result.text, stay));
    return [=](State& state) {
      if (holds(state)) state.result = result.value(state);
    };
  }

  Effect finish() {
    std::string sum = "0:i64";
    for (const std::string& name : names_) {
      sum = define(format("add.i64 {}, {}", define(format("mul.i64 {}, 31", sum)), name));
    }
    line("return.i64 " + sum);
    return [](State& state) {
      state.result = 0;
      for (const uint64_t value : state.variables) state.result = *state.result * 31 + value;
    };
  }

  std::mt19937 random_;
  std::vector<std::string> names_;
  std::string text_;
  unsigned counter_ = 0;
  Effect body_;
  Effect finish_;
};

void check_seed(unsigned seed) {
  const Generator program(seed);
  const std::string text = program.text();
  const target::Target target{.cpu = seed % 2 ? target::Cpu::v1 : target::Cpu::v3};
  SCOPED_TRACE(format("seed {}\n{}", seed, text));
  const char* cpu = seed % 2 ? "-mcpu=v1" : "-mcpu=v3";
  std::string object;
  ASSERT_NO_THROW(object = harness::compile(text, {cpu, "--run-pass=none"}, "random.ir"));
  const auto runner = harness::load_in_interpreter(object, target);
  std::mt19937_64 inputs(seed);
  for (int run = 0; run < 6; ++run) {
    const uint64_t x = inputs() >> inputs() % 64;
    const uint64_t y = inputs();
    ASSERT_EQ(runner->run({.function = "f", .arguments = {x, y}}).value, program.evaluate(x, y));
  }
}

// --gtest_repeat=N --gtest_shuffle tries other programs.
TEST(RegisterAllocation, KeepsEveryValueUnderPressure) {
  const unsigned first =
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  constexpr unsigned count = 300;
  for (unsigned i = 0; i < count && !HasFailure(); ++i) check_seed(first * count + i);
}

}  // namespace
}  // namespace osmia::codegen
