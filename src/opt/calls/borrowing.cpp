#include "opt/calls/borrowing.h"

#include "facts/callee.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Value;

// Where a value may point: a bit for each of the first parameters, and one for all else but the
// function's own variables.
using Origins = uint64_t;
constexpr std::size_t followed_parameters = 63;
constexpr Origins elsewhere = Origins{1} << followed_parameters;

class Borrower {
 public:
  explicit Borrower(const ir::Function& function)
      : function_(function), origins_(function.values.size()) {}

  Borrowing run(const ir::ControlFlow& flow) {
    for (const Value value : function_.values.ids()) {
      const Op op = function_[value].op;
      if (!is_pure(op) && op != Op::slot_address && op != Op::parameter)
        origins_[value] = elsewhere;
    }
    const std::vector<Value>& parameters = function_[ir::Function::entry].parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      origins_[parameters[index]] = Origins{1} << std::min(index, followed_parameters);
    }
    for (bool again = true; again;) {
      again = false;
      for (const ir::BlockId block : flow.order()) again |= propagate(function_[block]);
      again &= flow.has_cycles();
    }
    for (const ir::BlockId block : flow.order()) {
      for (const Value value : function_[block].instructions) visit(function_[value]);
    }
    return {~(kept_ | elsewhere), ~(kept_ | written_ | elsewhere), !(written_ & elsewhere)};
  }

 private:
  bool propagate(const ir::Block& block) {
    for (const Value value : block.instructions) {
      const ir::Instruction& instruction = function_[value];
      if (!is_pure(instruction.op)) continue;
      const bool is_offset = instruction.type == ir::Type::ptr &&
                             (instruction.op == Op::add || instruction.op == Op::field_address);
      Origins& origins = origins_[value];
      origins |= is_offset ? origins_[instruction.a] : elsewhere;
      if (instruction.op == Op::compare) continue;
      if (instruction.a) origins |= origins_[instruction.a];
      if (instruction.b) origins |= origins_[instruction.b] & ~elsewhere;
    }
    bool changed = false;
    for (const ir::Edge& edge : block.successors) {
      for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
        Origins& origins = origins_[function_[edge.target].parameters[index]];
        changed |= (origins_[edge.arguments[index]] & ~origins) != 0;
        origins |= origins_[edge.arguments[index]];
      }
    }
    return changed;
  }

  void visit(const ir::Instruction& instruction) {
    const Op op = instruction.op;
    if (instruction.flags.is_ordered || is_atomic(op) || is_assembly(op)) written_ |= elsewhere;
    if (op == Op::call) return visit_call(instruction);
    if (op == Op::store || op == Op::copy || op == Op::fill) {
      written_ |= origins_[instruction.a];
      if (op == Op::store) kept_ |= origins_[instruction.b];
    } else if (op != Op::load && op != Op::branch && !is_pure(op)) {
      for_each_operand(function_, instruction, [&](Value operand) { kept_ |= origins_[operand]; });
    }
  }

  void visit_call(const ir::Instruction& call) {
    facts::for_each_write(
        function_, call, [&](target::Helper::Reach) { written_ |= elsewhere; },
        [&](Value pointer, Value) { written_ |= origins_[pointer]; });
    for (const ir::Argument& argument : function_.call(call).arguments) {
      if (facts::may_keep(function_, call, argument)) kept_ |= origins_[argument.value];
    }
  }

  const ir::Function& function_;
  IdVector<Value, Origins> origins_;
  Origins kept_ = 0;
  Origins written_ = 0;
};

}  // namespace

void Borrowing::annotate(ir::Call& call) const {
  call.writes_only_arguments = writes_only_arguments;
  for (std::size_t index = 0; index < std::min(call.arguments.size(), followed_parameters);
       ++index) {
    call.arguments[index].is_borrowed = borrowed >> index & 1;
    call.arguments[index].is_only_read = only_read >> index & 1;
  }
}

Borrowing find_borrowing(const ir::Function& function, const ir::ControlFlow& flow) {
  return Borrower(function).run(flow);
}

}  // namespace osmia::opt
