#include <algorithm>

#include "facts/callee.h"
#include "facts/open_loops.h"
#include "opt/copy/copier.h"
#include "opt/copy/induction.h"
#include "opt/copy/unrolling.h"

namespace osmia::opt {

using ir::BlockId;
using ir::LoopId;
using ir::Op;
using ir::Value;

void Copier::copy_loop(LoopId loop) {
  const ir::Loop& shape = source_.loops[loop];
  const BlockId header = shape.header;
  const auto take_entries = [&] {
    std::vector<Entry> entries = std::exchange(entries_[header], {});
    return merge(header, entries);
  };
  std::vector<Value> values = take_entries();
  const uint32_t copies = copies_to_unroll(*this, loop, values);
  const auto hides_bound = [&](Value value) { return builder_.hides_bound(value); };
  const bool tests_first = std::any_of(values.begin(), values.end(), hides_bound);
  if (copies == 0 && !tests_first) return keep_loop(loop, std::move(values));

  const uint32_t outer_end = std::exchange(unrolled_end_, shape.end);
  if (copies == 0) {
    test_before_loop(loop, values);
    keep_loop(loop, std::exchange(values, {}));
  }
  round_.reshaped |= copies > 0;
  for (uint32_t count = 1; count <= copies; ++count) {
    builder_.check_growth(0, function_[header].unrolling.location, "unrolling");
    for (std::size_t index = 0; index < values.size(); ++index) {
      copies_[function_[header].parameters[index]] = values[index];
    }
    copy_body(header, Way::unknown, false);
    copy_blocks(shape.begin + 1, shape.end);
    if (entries_[header].empty()) break;
    values = take_entries();
    // Should the forecast be wrong, what is left stays a loop.
    if (count == copies) keep_loop(loop, values);
  }
  unrolled_end_ = outer_end;
}

// In `for (i = n - 1; i >= 0; i--)`, the first test is made on n, and i is worked out after it.
void Copier::test_before_loop(LoopId loop, std::vector<Value>& initial) {
  const BlockId id = source_.loops[loop].header;
  const ir::Block& header = function_[id];
  const ir::Instruction& branch = function_[header.instructions[0]];
  if (branch.op != Op::branch) return;
  const bool stays = source_.loops.contains(loop, header.successors[0].target);
  if (stays == source_.loops.contains(loop, header.successors[1].target)) return;

  for (std::size_t index = 0; index < initial.size(); ++index) {
    copies_[header.parameters[index]] = initial[index];
  }
  Comparison test{stays ? branch.condition : inverse(branch.condition), branch.type, use(branch.a),
                  use(branch.b)};
  const bool is_hidden = builder_.hides_bound(test.a);
  if (!is_hidden || builder_.decide(test) || builder_.hides_bound(test.a)) return;

  builder_.set_location(branch.location);
  auto [enters, skips] = builder_.fork(test);
  const Bindings outer = bindings_;
  builder_.resume(std::move(skips));
  bind_escaping_values(id, false);
  follow(header.successors[stays ? 1 : 0], true);
  bindings_ = outer;
  builder_.resume(std::move(enters));
  for (Value& value : initial) value = builder_.refresh(value);
}

void Copier::keep_loop(LoopId loop, std::vector<Value> initial) {
  const ir::Loop& shape = source_.loops[loop];
  const ir::Block& header = function_[shape.header];
  const bool is_followed = facts::is_followed_exactly(builder_.context().module, function_,
                                                      source_.pointers, source_.loops.blocks(loop));
  std::vector<Builder::LoopVariable> variables;
  for (std::size_t index = 0; index < initial.size(); ++index) {
    Builder::LoopVariable variable{initial[index], function_[header.parameters[index]].type};
    if (builder_[variable.initial].op == Op::undefined) variable.initial = builder_.constant(0);
    if (variable.type == ir::Type::i32) variable.initial = builder_.low_half(variable.initial);
    if (is_followed && variable.type != ir::Type::ptr) {
      variable.range = range_in_loop(*this, loop, index, builder_.range(variable.initial));
      if (variable.range.has_zero_upper_half()) variable.type = ir::Type::i64;
      if (variable.type == ir::Type::i32) variable.range = {};
    }
    variables.push_back(variable);
  }

  if (builder_.remembers_memory()) forget_loop_writes(loop);
  const BlockId copy = headers_[shape.header] = builder_.begin_loop(variables, header.unrolling);
  for (std::size_t index = 0; index < variables.size(); ++index) {
    copies_[header.parameters[index]] = builder_.function()[copy].parameters[index];
  }
  copy_body(shape.header, Way::unknown, false);
  copy_blocks(shape.begin + 1, shape.end);
  headers_[shape.header] = {};
}

// Leaves only the contents that hold on every trip.
void Copier::forget_loop_writes(LoopId loop) {
  using Reach = target::Helper::Reach;
  for (const BlockId block : source_.loops.blocks(loop)) {
    for (const Value value : function_[block].instructions) {
      const ir::Instruction& instruction = function_[value];
      const Op op = instruction.op;
      if (op == Op::store || op == Op::copy || op == Op::fill || is_atomic(op)) {
        forget_through(loop, instruction.a);
      }
      if (is_atomic(op) || instruction.flags.is_ordered) builder_.forget(Reach::anything);
      if (is_assembly(op) && may_write_memory(*function_.assembly(instruction).source)) {
        builder_.forget(Reach::anything);
      }
      if (op == Op::call) {
        builder_.forget_unchecked();
        facts::for_each_write(
            function_, instruction, [&](Reach reach) { builder_.forget(reach); },
            [&](Value pointer, Value) { forget_through(loop, pointer); });
      }
    }
    if (!builder_.remembers_memory()) return;
  }
}

void Copier::forget_through(LoopId loop, Value pointer) {
  const ir::SlotId slot = source_.pointers.group_of(pointer);
  if (slot && source_.pointers.is_traceable(slot)) return builder_.forget({copy_slot(slot)});

  for (unsigned step = 0; source_.is_defined_in(loop, pointer); ++step) {
    const ir::Instruction& sum = function_[pointer];
    const bool derives =
        sum.op == Op::field_address || (sum.op == Op::add && sum.type == ir::Type::ptr);
    if (!derives || step == 8) return builder_.forget(target::Helper::Reach::anything);
    pointer = sum.a;
  }
  builder_.forget({copy_of(pointer)});
}

}  // namespace osmia::opt
