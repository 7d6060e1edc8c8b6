#include <algorithm>
#include <array>

#include "opt/copy/copier.h"
#include "opt/copy/forecast.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;

// Each further copy of a block costs this many instructions at most, to save a test and a move.
constexpr unsigned max_duplicated_cost = 3;
// Paths pass an empty block one by one, so that the block after it can tell them apart.
constexpr std::size_t max_forwarded_entries = 256;
// The longest block that is searched for a test that it only repeats.
constexpr std::size_t max_repeated_size = 8;

// What a copy of the block is likely to cost, apart from its terminator. None if it must not or
// should not be copied.
std::optional<unsigned> duplication_cost(const ir::Function& function, const ir::Block& block) {
  if (block.instructions.size() > 2 * max_duplicated_cost + 2) return std::nullopt;
  const ir::Instruction& terminator = function[block.terminator()];
  unsigned cost = 0;
  for (const Value value : block.instructions) {
    const Op op = function[value].op;
    if (op == Op::call || is_assembly(op) || op == Op::copy || op == Op::fill) return std::nullopt;
    const bool folds = op == Op::zero_extend || op == Op::sign_extend || op == Op::compare ||
                       (is_pure(op) && value == terminator.a);
    cost += !folds && !is_terminator(op) && op != Op::count;
  }
  return cost <= max_duplicated_cost ? std::optional(cost) : std::nullopt;
}

}  // namespace

// The copy that a value has on one entry to the block, or none if the block computes it.
Value Copier::copy_on(const Entry& entry, BlockId block, Value value) {
  const Source::Span& span = source_.spans[value];
  if (span.definition == source_.loops.position(block)) {
    const bool is_parameter = function_[value].op == Op::parameter;
    return is_parameter ? entry.arrival.values[span.parameter_index] : Value();
  }
  for (const Binding& binding : entry.bindings) {
    if (binding.original == value) return binding.copy;
  }
  return copy_of(value);
}

Copier::Way Copier::foresee(BlockId block, const Entry& entry) {
  const ir::Instruction& branch = function_[function_[block].terminator()];
  const auto operand = [&](Value value) {
    while (branch.type == ir::Type::i32 && facts::extends_low_half(function_[value])) {
      value = function_[value].a;
    }
    const bool is_available = source_.spans[value].definition == Source::Span::nowhere ||
                              source_.spans[value].last_use >= source_.loops.position(block);
    return is_available ? copy_on(entry, block, value) : Value();
  };

  std::optional<bool> outcome;
  if (Comparison test{branch.condition, branch.type, operand(branch.a), operand(branch.b)};
      test.a && test.b) {
    const bool tests_truth = builder_[test.a].op == Op::compare && builder_.constant_of(test.b) &&
                             source_.spans[branch.a].definition == source_.loops.position(block);
    // Whatever this builds on the entry's path is dead if it is not used again.
    builder_.resume({entry.arrival.path.block});
    test = {test.condition, test.type, builder_.refresh(test.a), builder_.refresh(test.b)};
    outcome = builder_.decide(test);
    builder_.suspend();
    if (!outcome && tests_truth) return Way::own_test;
  } else {
    outcome = forecast_branch(function_, branch, [&](Value value) -> std::optional<Range> {
      const Value copy = copy_on(entry, block, value);
      return copy ? std::optional(builder_.range(copy, entry.arrival.path)) : std::nullopt;
    });
  }
  if (!outcome) return Way::unknown;
  return *outcome ? Way::first : Way::second;
}

// Whether the block only repeats what one entry has just worked out and tested. That is the way of
// an unrolled loop that skips a trip, and then each later one for the same reason.
bool Copier::repeats_test(BlockId id, Entry& entry) {
  const std::vector<Value>& instructions = function_[id].instructions;
  const std::vector<Value>& built = builder_.function()[entry.arrival.path.block].instructions;
  const auto is_dead_weight = [&](Value value) { return !is_pure(builder_[value].op); };
  if (instructions.size() == 1 || built.size() > max_repeated_size ||
      std::ranges::any_of(built, is_dead_weight))
    return false;

  std::array<Value, max_repeated_size> found;
  const auto translate = [&](Value& operand) {
    if (!operand) return;
    const auto place = std::ranges::find(instructions, operand);
    operand = builder_.refresh(place == instructions.end() ? copy_on(entry, id, operand)
                                                           : found[place - instructions.begin()]);
  };
  builder_.resume(std::move(entry.arrival.path));
  bool is_decided = false;
  for (std::size_t index = 0; index < instructions.size(); ++index) {
    ir::Instruction instruction = function_[instructions[index]];
    const bool is_plain_load =
        instruction.op == Op::load && !instruction.flags.is_volatile && !instruction.relocation();
    if (!is_plain_load && !is_pure(instruction.op) && instruction.op != Op::branch) break;
    translate(instruction.a);
    translate(instruction.b);
    if (instruction.op == Op::branch) {
      Comparison test{instruction.condition, instruction.type, instruction.a, instruction.b};
      is_decided = builder_.decide(test).has_value();
      break;
    }
    if (is_plain_load) builder_.fold_offset(instruction);
    found[index] = is_plain_load ? builder_.recall(instruction) : builder_.add(instruction);
    if (!found[index] || builder_.is_in_this_block(found[index])) break;
  }
  entry.arrival.path = builder_.suspend();
  return is_decided;
}

void Copier::copy_block(BlockId block) {
  std::vector<Entry> entries = std::exchange(entries_[block], {});
  bool is_threaded = false;
  const Op terminator = function_[function_[block].terminator()].op;
  if (terminator == Op::branch && entries.size() > 1 && entries.size() <= max_forwarded_entries &&
      function_[block].instructions.size() <= max_repeated_size && !round_.uses) {
    std::vector<Entry> rest;
    for (Entry& entry : entries) {
      if (!repeats_test(block, entry)) {
        rest.push_back(std::move(entry));
        continue;
      }
      is_threaded = round_.reshaped = true;
      enter(block, {&entry, 1});
      copy_body(block, Way::unknown, true);
    }
    entries = std::move(rest);
    if (entries.empty()) return;
  }
  const std::optional<unsigned> cost =
      entries.size() > 1 ? duplication_cost(function_, function_[block]) : std::nullopt;

  const bool is_passage = cost && terminator == Op::jump &&
                          function_[block].instructions.size() == 1 &&
                          entries.size() <= max_forwarded_entries;
  if (is_passage) {
    for (Entry& entry : entries) {
      enter(block, {&entry, 1});
      copy_body(block, Way::unknown, true);
    }
    return;
  }
  if (!cost || terminator != Op::branch) {
    enter(block, entries);
    return copy_body(block, Way::unknown, is_threaded);
  }

  std::vector<Entry> groups[4];
  for (Entry& entry : entries) {
    groups[static_cast<int>(foresee(block, entry))].push_back(std::move(entry));
  }
  const bool is_duplicated =
      is_threaded || groups[static_cast<int>(Way::unknown)].size() < entries.size();
  round_.reshaped |= is_duplicated;
  for (const Way way : {Way::unknown, Way::own_test, Way::first, Way::second}) {
    const std::span<Entry> group = groups[static_cast<int>(way)];
    const bool is_apart = way == Way::own_test || (way != Way::unknown && cost == 0);
    const std::size_t step = is_apart ? 1 : group.size();
    for (std::size_t start = 0; start < group.size(); start += step) {
      enter(block, group.subspan(start, step));
      copy_body(block, way, is_duplicated);
    }
  }
}

}  // namespace osmia::opt
