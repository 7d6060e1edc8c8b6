#include "opt/copy/copier.h"

#include <algorithm>

#include "support/fatal.h"

namespace osmia::opt {

using ir::BlockId;
using ir::Op;
using ir::Value;

Copier::Copier(Builder& builder, const Source& source, Round& round, ir::ScopeId scope,
               unsigned depth)
    : builder_(builder),
      source_(source),
      function_(source.function),
      round_(round),
      outer_scope_(scope),
      depth_(depth),
      copies_(function_.values.size()),
      slots_(function_.slots.size()),
      scopes_(function_.scopes.size()),
      entries_(function_.blocks.size()),
      headers_(function_.blocks.size()) {}

std::vector<Arrival> Copier::run(std::vector<Value> arguments) {
  entries_[ir::Function::entry].push_back({{builder_.suspend(), std::move(arguments)}});
  copy_blocks(0, source_.loops.order().size());
  return std::move(returns_);
}

Value Copier::copy_of(Value value) {
  if (!copies_[value]) {
    invariant(is_floating(function_[value].op), "a value is used before it is copied");
    copies_[value] = copy_floating(function_[value]);
  }
  return copies_[value];
}

void Copier::copy_blocks(uint32_t begin, uint32_t end) {
  for (uint32_t position = begin; position < end;) {
    const BlockId block = source_.loops.order()[position];
    const ir::LoopId loop = source_.loops.headed_by(block);
    if (!entries_[block].empty()) loop ? copy_loop(loop) : copy_block(block);
    position = loop ? source_.loops[loop].end : position + 1;
  }
}

// Joins the entries, and returns what they bring to the block's parameters. A value that they bind
// differently gets a parameter too: that is all it takes to keep the copy in SSA form.
std::vector<Value> Copier::merge(BlockId block, std::span<Entry> entries) {
  const uint32_t position = source_.loops.position(block);
  const auto find = [](const Entry& entry, Value original) {
    const auto found =
        std::partition_point(entry.bindings.begin(), entry.bindings.end(),
                             [&](const Binding& binding) { return binding.original < original; });
    return found != entry.bindings.end() && found->original == original ? found->copy : Value();
  };
  bindings_ = std::move(entries[0].bindings);
  std::erase_if(bindings_, [&](const Binding& binding) {
    const Source::Span& span = source_.spans[binding.original];
    const auto lacks = [&](const Entry& entry) { return !find(entry, binding.original); };
    return span.last_use < position || span.definition >= position ||
           std::any_of(entries.begin() + 1, entries.end(), lacks);
  });

  std::vector<Value> values;
  if (entries.size() == 1) {
    builder_.resume(std::move(entries[0].arrival.path));
    values = std::move(entries[0].arrival.values);
  } else {
    std::vector<ir::Type> types;
    for (const Value parameter : function_[block].parameters) {
      types.push_back(function_[parameter].type);
    }
    for (const Binding& binding : bindings_) {
      const ir::Instruction& original = function_[binding.original];
      const bool is_loose = original.type == ir::Type::i32 && original.op == Op::parameter;
      types.push_back(is_loose || original.type == ir::Type::ptr ? original.type : ir::Type::i64);
    }
    std::vector<Arrival> arrivals;
    arrivals.reserve(entries.size());
    for (Entry& entry : entries) {
      for (const Binding& binding : bindings_) {
        entry.arrival.values.push_back(arrivals.empty() ? binding.copy
                                                        : find(entry, binding.original));
      }
      arrivals.push_back(std::move(entry.arrival));
    }
    values = builder_.join(arrivals, types);
    for (auto binding = bindings_.rbegin(); binding != bindings_.rend(); ++binding) {
      binding->copy = values.back();
      values.pop_back();
    }
  }
  for (const Binding& binding : bindings_) copies_[binding.original] = binding.copy;
  return values;
}

void Copier::enter(BlockId block, std::span<Entry> entries) {
  const std::vector<Value> values = merge(block, entries);
  for (std::size_t index = 0; index < values.size(); ++index) {
    copies_[function_[block].parameters[index]] = values[index];
  }
}

void Copier::copy_body(BlockId block, Way way, bool is_duplicated) {
  const std::vector<Value>& instructions = function_[block].instructions;
  for (const Value value : instructions) {
    const ir::Instruction& instruction = function_[value];
    builder_.set_location(instruction.location);
    if (is_terminator(instruction.op) && instruction.op != Op::assembly_goto) break;
    copies_[value] = copy_instruction(value);
    // An inlined call may never return.
    if (!builder_.is_open()) return;
  }
  bind_escaping_values(block, is_duplicated);
  copy_terminator(block, way);
}

void Copier::bind_escaping_values(BlockId block, bool is_duplicated) {
  const uint32_t end = is_duplicated ? source_.loops.position(block) + 1 : unrolled_end_;
  if (end == UINT32_MAX) return;
  const auto bind = [&](Value value) {
    if (source_.spans[value].last_use < end) return;
    const auto place =
        std::partition_point(bindings_.begin(), bindings_.end(),
                             [&](const Binding& binding) { return binding.original < value; });
    bindings_.insert(place, {value, copies_[value]});
  };
  for (const Value value : function_[block].parameters) bind(value);
  for (const Value value : function_[block].instructions) {
    bind(value);
    for_each_result(function_, function_[value], bind);
  }
}

void Copier::copy_terminator(BlockId id, Way way) {
  const ir::Block& block = function_[id];
  const ir::Instruction& terminator = function_[block.terminator()];
  switch (terminator.op) {
    case Op::jump: return follow(block.successors[0], true);
    case Op::branch: return copy_branch(block, way);
    case Op::return_: return copy_return(terminator);
    case Op::assembly_goto: {
      std::vector<Path> paths = builder_.fork(block.successors.size());
      for (std::size_t index = 0; index < paths.size(); ++index) {
        builder_.resume(std::move(paths[index]));
        follow(block.successors[index], index + 1 == paths.size());
      }
      return;
    }
    default: return builder_.terminate(terminator);
  }
}

void Copier::copy_branch(const ir::Block& block, Way way) {
  const ir::Instruction& branch = function_[block.terminator()];
  // The program promises that this way is not taken. Nothing is learned from that.
  const auto is_ruled_out = [&](const ir::Edge& edge) {
    return function_[function_[edge.target].instructions[0]].op == Op::unreachable;
  };
  if (way == Way::first || is_ruled_out(block.successors[1]))
    return follow(block.successors[0], true);
  if (way == Way::second || is_ruled_out(block.successors[0]))
    return follow(block.successors[1], true);

  Comparison comparison{branch.condition, branch.type, use(branch.a), use(branch.b)};
  if (const auto outcome = builder_.decide(comparison)) {
    return follow(block.successors[*outcome ? 0 : 1], true);
  }
  round_.has_open_pointers |= comparison.type == ir::Type::ptr &&
                              !builder_.constant_of(comparison.b) &&
                              builder_.provenance().region(comparison.b) != facts::Region::packet;
  auto [holds, fails] = builder_.fork(comparison);
  builder_.resume(std::move(holds));
  follow(block.successors[0], false);
  builder_.resume(std::move(fails));
  follow(block.successors[1], true);
}

void Copier::follow(const ir::Edge& edge, bool is_last) {
  std::vector<Value> values;
  values.reserve(edge.arguments.size());
  const BlockId header = headers_[edge.target];
  for (std::size_t index = 0; index < edge.arguments.size(); ++index) {
    Value value = copy_of(edge.arguments[index]);
    // A constant would cost an instruction on the edge, where the register is right already.
    if (!builder_.range(value).constant()) value = builder_.refresh(value);
    if (header) {
      if (builder_[value].op == Op::undefined) value = builder_.constant(0);
      if (function_[function_[edge.target].parameters[index]].type == ir::Type::i32) {
        // The header may have been promised a clear upper half.
        const Value parameter = builder_.function()[header].parameters[index];
        value = builder_[parameter].type == ir::Type::i32 ? builder_.low_half(value)
                                                          : builder_.zero_extend(value, 4);
      }
    }
    values.push_back(value);
  }
  if (header) return builder_.repeat_loop(header, std::move(values));
  entries_[edge.target].push_back(
      {{builder_.suspend(), std::move(values)}, is_last ? std::move(bindings_) : bindings_});
}

}  // namespace osmia::opt
