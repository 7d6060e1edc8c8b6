#include <algorithm>

#include "opt/build/builder.h"
#include "opt/build/rewrites.h"

namespace osmia::opt {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

Path Builder::start_block(BlockId dominator) {
  const BlockId block = function_.add_block();
  dominators_.add(block, dominator);
  return {block};
}

void Builder::jump(BlockId from, BlockId to, std::vector<Value> arguments) {
  const Value value = define({.op = Op::jump}, {}, UINT64_MAX);
  function_[from].instructions.push_back(value);
  function_[from].successors.push_back({to, std::move(arguments)});
}

void Builder::terminate(const ir::Instruction& instruction) {
  append(instruction);
  path_ = {};
}

std::optional<bool> Builder::decide(Comparison& comparison) {
  if (const auto outcome = rewrite(*this, comparison)) return outcome;
  return knowledge_.decide(comparison, path_.block);
}

std::vector<Path> Builder::fork(std::size_t count) {
  Path before = suspend();
  std::vector<Path> paths;
  paths.reserve(count);
  function_[before.block].successors.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    Path& path = paths.emplace_back(start_block(before.block));
    path.contents = index + 1 < count ? before.contents : std::exchange(before.contents, {});
    function_[before.block].successors.push_back({path.block});
  }
  return paths;
}

std::pair<Path, Path> Builder::fork(const Comparison& comparison) {
  const auto& [condition, type, a, b] = comparison;
  append({.op = Op::branch, .type = type, .condition = condition, .a = a, .b = b});
  if (type == Type::ptr && condition > ir::Condition::not_equal) {
    note_checked_pointer(a);
    note_checked_pointer(b);
  }
  std::vector<Path> paths = fork(2);
  knowledge_.learn(paths[0].block, comparison);
  knowledge_.learn(paths[1].block, {inverse(condition), type, a, b});
  return {std::move(paths[0]), std::move(paths[1])};
}

std::vector<Value> Builder::join(std::span<Arrival> arrivals, std::span<const Type> types) {
  if (arrivals.size() == 1) {
    resume(std::move(arrivals[0].path));
    return std::move(arrivals[0].values);
  }
  BlockId dominator = arrivals[0].path.block;
  for (const Arrival& arrival : arrivals) {
    dominator = dominators_.common(dominator, arrival.path.block);
  }
  Path joined = start_block(dominator);
  for (const Arrival& arrival : arrivals) {
    function_[arrival.path.block].successors.push_back({joined.block});
  }

  std::vector<Value> merged(types.size());
  for (std::size_t index = 0; index < types.size(); ++index) {
    merged[index] = merge_values(joined.block, arrivals, index, types[index]);
  }
  joined.contents = merge_contents(joined.block, arrivals);
  for (const Arrival& arrival : arrivals) {
    const Value value = define({.op = Op::jump}, {}, UINT64_MAX);
    function_[arrival.path.block].instructions.push_back(value);
  }
  resume(std::move(joined));
  return merged;
}

// Returns the one value that all paths bring, or else a new parameter of the block.
Value Builder::merge_values(BlockId block, std::span<Arrival> arrivals, std::size_t index,
                            Type type) {
  const Value first = arrivals[0].values[index];
  const auto brings_first = [&](const Arrival& arrival) { return arrival.values[index] == first; };
  // Unless a copy was checked on some path: then the verifier is to follow that copy.
  const auto has_carrier = [&](const Arrival& arrival) {
    return knowledge_.carrier(first, arrival.path.block) != first;
  };
  if (std::all_of(arrivals.begin(), arrivals.end(), brings_first) &&
      (type != Type::i32 || !has_carrier(arrivals[0]))) {
    return first;
  }

  std::optional<Range> known;
  uint64_t bits = 0;
  bool is_map_pointer = type == Type::ptr;
  for (Arrival& arrival : arrivals) {
    path_.block = arrival.path.block;
    Value value = arrival.values[index];
    // Zero is as good as any value, and the verifier refuses to move an unset register.
    if (function_[value].op == Op::undefined) value = constant(0);
    if (type == Type::i32) value = low_half(value);
    known = known ? known->join(range(value)) : range(value);
    bits |= true_bits(value);
    is_map_pointer = is_map_pointer && provenance_.is_map_pointer_or_null(value);
    const ir::Instruction& root = function_[provenance_.root(value)];
    if (root.op == Op::slot_address) provenance_.set_traceable(root.slot(), false);
    function_[arrival.path.block].successors.back().arguments.push_back(value);
  }
  if (type == Type::i32) {
    // From here on the upper half is relied on, or else it stays unknown.
    const bool is_exact = known->has_zero_upper_half() ||
                          (!target().has_alu32() && known->interval(Type::i64).fits_signed(32));
    if (is_exact) {
      type = Type::i64;
    } else {
      known = known->without_upper_half();
      bits |= ~uint64_t{UINT32_MAX};
    }
  }
  const Value parameter = define({.op = Op::parameter, .type = type}, *known, bits);
  function_[block].parameters.push_back(parameter);
  if (is_map_pointer) provenance_.set_map_pointer(parameter);
  return parameter;
}

// Keeps what all paths know. Differing values are merged if a load would lose a check on them.
std::vector<Content> Builder::merge_contents(BlockId block, std::span<Arrival> arrivals) {
  std::vector<Content> merged;
  for (Content content : arrivals[0].path.contents) {
    bool differs = false;
    bool is_checked = false;
    const auto finds = [&](Arrival& arrival) {
      for (const Content& other : arrival.path.contents) {
        if (other.extent.base != content.extent.base ||
            other.extent.begin != content.extent.begin || other.extent.end != content.extent.end) {
          continue;
        }
        differs |= other.value != content.value;
        is_checked |= knowledge_.feeds_check(other.value);
        content.is_extended &= other.is_extended;
        arrival.values.assign(1, other.value);
        return true;
      }
      return false;
    };
    if (!std::all_of(arrivals.begin(), arrivals.end(), finds) || (differs && !is_checked)) continue;
    if (differs) {
      const bool is_narrow = content.extent.end - content.extent.begin <= 4;
      content.value = merge_values(block, arrivals, 0, is_narrow ? Type::i32 : Type::i64);
      content.is_extended = false;
    }
    merged.push_back(content);
  }
  return merged;
}

BlockId Builder::begin_loop(std::span<const LoopVariable> variables, ir::Unrolling unrolling) {
  Path header = start_block(path_.block);
  function_[header.block].unrolling = unrolling;
  std::vector<Value> initial;
  for (const LoopVariable& variable : variables) {
    initial.push_back(variable.initial);
    const Value parameter =
        define({.op = Op::parameter, .type = variable.type}, variable.range, variable.range.bits());
    function_[header.block].parameters.push_back(parameter);
  }
  jump(path_.block, header.block, std::move(initial));
  header.contents = std::move(path_.contents);
  resume(std::move(header));
  return path_.block;
}

void Builder::repeat_loop(BlockId header, std::vector<Value> values) {
  jump(suspend().block, header, std::move(values));
}

}  // namespace osmia::opt
