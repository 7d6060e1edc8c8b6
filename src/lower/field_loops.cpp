#include "lower/field_loops.h"

#include <algorithm>

#include "ir/dominators.h"
#include "ir/loops.h"
#include "lower/field_paths.h"

namespace osmia::lower {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

// Each way out needs an addition of its own for each register.
constexpr std::size_t max_exits = 4;
constexpr std::size_t max_registers = 2;

class RoundCounter {
 public:
  RoundCounter(ir::Function& function, const ir::ControlFlow& flow)
      : function_(function), flow_(flow), dominators_(function, flow), loops_(function, flow) {}

  void run() {
    for (const ir::LoopId loop : loops_.ids()) {
      const std::size_t first = exits_.size();
      if (find_exits(loop) && exits_.size() - first <= max_exits)
        rewrite(loop, std::span(exits_).subspan(first));
    }
    for (Exit& exit : exits_) {
      if (!exit.marks.empty()) prepend_to_edge(function_, exit.edge, std::move(exit.marks));
    }
  }

 private:
  struct Exit {
    ir::EdgeId edge;
    std::vector<Value> marks;
  };

  // Returns whether the loop is an innermost one that is left in no other way.
  bool find_exits(ir::LoopId loop) {
    for (const BlockId block : loops_.blocks(loop)) {
      const bool has_call = std::ranges::any_of(function_[block].instructions, [&](Value value) {
        const Op op = function_[value].op;
        return op == Op::call || may_leave(function_, function_[value]);
      });
      if (has_call || loops_.innermost(block) != loop) return false;
      for (uint32_t index = 0; index < function_[block].successors.size(); ++index) {
        if (!loops_.contains(loop, function_[block].successors[index].target))
          exits_.push_back({{block, index}});
      }
    }
    return true;
  }

  // Takes the marks that every whole round passes.
  void rewrite(ir::LoopId loop, std::span<Exit> exits) {
    const std::span<const ir::EdgeId> edges = flow_.predecessors(loops_[loop].header);
    if (edges.size() != 2) return;
    std::size_t registers = 0;
    for (const BlockId block : loops_.blocks(loop)) {
      if (!dominators_.dominates(block, edges[1].source)) continue;
      for (const Value value : function_[block].instructions) {
        ir::Instruction mark = function_[value];
        if (mark.op != Op::count || ++registers > max_registers) continue;
        const Value rounds = function_.add_parameter(loops_[loop].header, Type::i64);
        const Value one = function_.constant(Type::i64, 1);
        function_[value] = {
            .op = Op::add, .type = Type::i64, .a = rounds, .b = one, .location = mark.location};
        edge_at(function_, edges[0]).arguments.push_back(function_.constant(Type::i64, 0));
        edge_at(function_, edges[1]).arguments.push_back(value);
        for (Exit& exit : exits) {
          mark.a = dominators_.dominates(block, exit.edge.source) ? value : rounds;
          exit.marks.push_back(function_.values.add(mark));
        }
      }
    }
  }

  ir::Function& function_;
  const ir::ControlFlow& flow_;
  const ir::Dominators dominators_;
  const ir::Loops loops_;
  std::vector<Exit> exits_;
};

}  // namespace

void count_rounds_in_registers(ir::Function& function) {
  const ir::ControlFlow flow(function);
  if (flow.has_cycles()) RoundCounter(function, flow).run();
}

}  // namespace osmia::lower
