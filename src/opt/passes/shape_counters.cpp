#include <algorithm>
#include <optional>

#include "ir/loops.h"
#include "opt/passes/counters.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::Condition;
using ir::Op;
using ir::Value;

class CounterShaper {
 public:
  CounterShaper(ir::Function& function, const ir::ControlFlow& flow)
      : function_(function),
        flow_(flow),
        loops_(function, flow),
        homes_(function.values.size()),
        users_(function.values.size()),
        replacements_(function.values.size()) {
    for (const ir::BlockId block : flow.order()) {
      for (const Value value : function[block].parameters) homes_[value] = block;
      for (const Value value : function[block].instructions) {
        homes_[value] = block;
        for_each_result(function, function[value], [&](Value result) { homes_[result] = block; });
        for_each_operand(function, function[value],
                         [&](Value operand) { note_use(operand, value); });
      }
      for (const ir::Edge& edge : function[block].successors) {
        for (const Value argument : edge.arguments) note_use(argument, {});
      }
    }
  }

  void run() {
    bool has_scaled = false;
    for (const ir::LoopId loop : loops_.ids()) {
      order_test(loop);
      put_limits_first(loop);
      has_scaled |= scale(loop);
    }
    if (!has_scaled) return;
    for (const ir::BlockId block : flow_.order()) {
      for_each_use(function_, block, [&](Value& value) {
        if (value.index() < replacements_.size() && replacements_[value])
          value = replacements_[value];
      });
    }
  }

 private:
  struct Users {
    uint32_t count = 0;
    Value first[3];  // none for an edge
  };

  void note_use(Value value, Value user) {
    Users& users = users_[value];
    if (users.count < std::size(users.first)) users.first[users.count] = user;
    ++users.count;
  }

  std::optional<uint64_t> small_constant(Value value) const {
    return opt::small_constant(function_, value);
  }

  // A counter that rises from zero by one is below a fixed limit until it equals it. The verifier
  // ends the loop on `i < n` once it knows a bound of n, and on `i != n` never.
  void order_test(ir::LoopId loop) {
    const ir::Block& header = function_[loops_[loop].header];
    const std::span<const ir::EdgeId> edges = flow_.predecessors(loops_[loop].header);
    ir::Instruction& test = function_[header.terminator()];
    if (edges.size() != 2 || test.op != Op::branch || test.condition > Condition::not_equal ||
        test.type == ir::Type::ptr ||
        loops_.contains(loop,
                        header.successors[test.condition == Condition::equal ? 0 : 1].target)) {
      return;
    }
    for (std::size_t index = 0; index < header.parameters.size(); ++index) {
      const Value counter = header.parameters[index];
      const ir::Instruction& next = function_[edge_at(function_, edges[1]).arguments[index]];
      const Value limit = test.a == counter ? test.b : test.a;
      if ((test.a != counter && test.b != counter) || is_floating(function_[limit].op) ||
          loops_.contains(loop, homes_[limit]) ||
          small_constant(edge_at(function_, edges[0]).arguments[index]) != 0 ||
          next.op != Op::add || next.a != counter || small_constant(next.b) != 1 ||
          width_of(next.type) < width_of(test.type)) {
        continue;
      }
      test.condition =
          test.condition == Condition::equal ? Condition::greater_equal : Condition::less;
      test.a = counter;
      test.b = limit;
      return;
    }
  }

  // Looks through extensions and arithmetic with constants.
  Value source_of(Value value) const {
    for (unsigned step = 0; step < 4; ++step) {
      const ir::Instruction& inner = function_[value];
      if (is_pure(inner.op) && inner.a && !is_floating(function_[inner.a].op) &&
          (!inner.b || is_floating(function_[inner.b].op)))
        value = inner.a;
    }
    return value;
  }

  // Linux 6.1 predicts a branch only if the side that it knows exactly is the second. Otherwise it
  // can walk on past the end of the loop.
  void put_limits_first(ir::LoopId loop) {
    const ir::BlockId header = loops_[loop].header;
    const std::vector<Value>& parameters = function_[header].parameters;
    const ir::Edge& entry = edge_at(function_, flow_.predecessors(header)[0]);
    for (const ir::BlockId block : loops_.blocks(loop)) {
      ir::Instruction& test = function_[function_[block].terminator()];
      if (test.op != Op::branch || test.type == ir::Type::ptr ||
          is_floating(function_[test.b].op) || loops_.contains(loop, homes_[source_of(test.b)])) {
        continue;
      }
      const auto parameter = std::ranges::find(parameters, source_of(test.a));
      if (parameter != parameters.end() &&
          function_[entry.arguments[parameter - parameters.begin()]].op == Op::constant) {
        std::swap(test.a, test.b);
        test.condition = mirrored(test.condition);
      }
    }
  }

  // Turns `for (i = 0; i < 8; i++) use(i * 4)` into `for (i = 0; i < 32; i += 4) use(i)`. The
  // register that the exit test bounds is still the one that the address is made from.
  bool scale(ir::LoopId loop) {
    const ir::Block& header = function_[loops_[loop].header];
    const std::span<const ir::EdgeId> edges = flow_.predecessors(loops_[loop].header);
    const ir::Instruction test = function_[header.terminator()];
    if (edges.size() != 2 || !limited_counter(function_, loops_, loop) || users_[test.a].count != 3)
      return false;

    const std::size_t index =
        std::ranges::find(header.parameters, test.a) - header.parameters.begin();
    Value& start = edge_at(function_, edges[0]).arguments[index];
    const Value next = edge_at(function_, edges[1]).arguments[index];
    if (!small_constant(start) || function_[next].op != Op::add || function_[next].a != test.a ||
        !small_constant(function_[next].b) || users_[next].count != 1) {
      return false;
    }
    for (const Value user : users_[test.a].first) {
      const uint64_t factor = factor_of(function_, user, test.a);
      if (factor == 0) continue;
      const auto scaled = [&](Value constant) {
        return function_.constant(ir::Type::i64, factor * function_[constant].bits());
      };
      const Value step = scaled(function_[next].b);
      const Value limit = scaled(test.b);
      start = scaled(start);
      function_[next].b = step;
      function_[header.terminator()].b = limit;
      replacements_[user] = test.a;
      return true;
    }
    return false;
  }

  ir::Function& function_;
  const ir::ControlFlow& flow_;
  const ir::Loops loops_;
  IdVector<Value, ir::BlockId> homes_;
  IdVector<Value, Users> users_;
  IdVector<Value, Value> replacements_;
};

}  // namespace

void shape_counters(ir::Function& function) {
  if (!ir::may_have_cycles(function)) return;
  const ir::ControlFlow flow(function);
  if (flow.has_cycles()) CounterShaper(function, flow).run();
}

}  // namespace osmia::opt
