// A block that has one predecessor continues that block's path, and a counter is needed only where
// paths end. So a run through a tree of checks and early exits makes one increment. A path also
// goes on past branches whose ways all meet again, and meet no site before.

#include "lower/field_paths.h"
#include "target/helpers.h"

#include <algorithm>
#include <map>

namespace osmia::lower {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;
using profile::Path;
using target::tail_call_helper;

constexpr unsigned max_skipped_blocks = 8;

class Placement {
 public:
  Placement(ir::Function& function, profile::Table& table)
      : function_(function),
        table_(table),
        flow_(function),
        meetings_(function.blocks.size()),
        leads_to_sites_(function.blocks.size()),
        incoming_(function.blocks.size(), Path::none) {}

  bool run() {
    const auto order = flow_.order();
    for (auto block = order.rbegin(); block != order.rend(); ++block) {
      const auto& instructions = function_[*block].instructions;
      meetings_[*block] = find_meeting(*block);
      leads_to_sites_[*block] =
          continues(*block) || std::any_of(instructions.begin(), instructions.end(),
                                           [&](Value value) { return is_site(value); });
    }
    for (const BlockId block : order) rewrite(block);
    return !counters_.empty();
  }

 private:
  bool is_site(Value value) const {
    return function_[value].op == Op::count && !table_.sites[function_[value].index].empty();
  }
  bool has_one_predecessor(BlockId block) const { return flow_.predecessors(block).size() == 1; }

  // The block that runs exactly as often as this one ends, if no site lies between them; or none.
  BlockId find_meeting(BlockId start) const {
    std::map<uint32_t, uint32_t> arrivals;  // the number of edges, by their target's position
    BlockId block = start;
    for (unsigned step = 0; step < max_skipped_blocks; ++step) {
      if (function_[block].successors.empty()) break;
      for (const ir::Edge& edge : function_[block].successors) {
        if (flow_.is_back_edge(block, edge.target)) return {};
        ++arrivals[flow_.position(edge.target)];
      }
      const auto first = arrivals.extract(arrivals.begin());
      block = flow_.order()[first.key()];
      if (first.mapped() != flow_.predecessors(block).size()) break;
      if (arrivals.empty()) return block;
      if (std::ranges::any_of(function_[block].instructions, [&](Value value) {
            return is_site(value) || may_leave(function_, function_[value]);
          }))
        break;
    }
    return {};
  }

  // Whether a later site can share the increments of this block's path.
  bool continues(BlockId block) const {
    if (meetings_[block]) return leads_to_sites_[meetings_[block]];
    const auto& edges = function_[block].successors;
    return std::any_of(edges.begin(), edges.end(), [&](const ir::Edge& edge) {
      return has_one_predecessor(edge.target) && leads_to_sites_[edge.target];
    });
  }

  Value increment(uint32_t path, Location location) {
    const auto [counter, is_new] = counters_.try_emplace(path, table_.counters.size());
    if (is_new) table_.counters.push_back(path);
    return function_.values.add({.op = Op::count, .index = counter->second, .location = location});
  }

  void rewrite(BlockId block) {
    uint32_t path = incoming_[block];
    bool is_own_path = false;
    std::vector<Value> rewritten;
    for (const Value value : function_[block].instructions) {
      const ir::Instruction instruction = function_[value];
      if (is_site(value)) {
        if (!std::exchange(is_own_path, true)) {
          table_.paths.push_back({std::exchange(path, table_.paths.size())});
        }
        table_.paths[path].sites.push_back(instruction.index);
      }
      const bool ends_here = may_leave(function_, instruction) ||
                             (ir::is_terminator(instruction.op) && !continues(block));
      if (ends_here && path != Path::none) {
        rewritten.push_back(increment(std::exchange(path, Path::none), instruction.location));
        is_own_path = false;
      }
      if (instruction.op != Op::count) rewritten.push_back(value);
    }
    function_[block].instructions = std::move(rewritten);
    if (path == Path::none) return;
    if (meetings_[block]) {
      incoming_[meetings_[block]] = path;
      return;
    }
    for (uint32_t index = 0; index < function_[block].successors.size(); ++index) {
      const BlockId target = function_[block].successors[index].target;
      if (has_one_predecessor(target)) {
        incoming_[target] = path;
      } else {
        const Location location = function_[function_[block].terminator()].location;
        prepend_to_edge(function_, {block, index}, {increment(path, location)});
      }
    }
  }

  ir::Function& function_;
  profile::Table& table_;
  const ir::ControlFlow flow_;
  IdVector<BlockId, BlockId> meetings_;
  IdVector<BlockId, uint8_t> leads_to_sites_;
  IdVector<BlockId, uint32_t> incoming_;
  std::map<uint32_t, uint32_t> counters_;  // by path
};

}  // namespace

bool may_leave(const ir::Function& function, const ir::Instruction& instruction) {
  if (instruction.op == Op::call)
    return called_helper(function, instruction).value_or(tail_call_helper) == tail_call_helper;
  if (instruction.op == Op::assembly) {
    const auto pieces = function.assembly(instruction).source->pieces;
    return std::any_of(pieces.begin(), pieces.end(),
                       [](const auto& piece) { return !piece.text.empty(); });
  }
  return instruction.op == Op::packet_load || instruction.op == Op::assembly_goto;
}

bool place_counters(ir::Function& function, profile::Table& table) {
  return Placement(function, table).run();
}

// The new block takes the edge's arguments, so that compared values keep their new names.
void prepend_to_edge(ir::Function& function, ir::EdgeId id, std::vector<Value> instructions) {
  const BlockId middle = function.add_block();
  ir::Edge onward = std::exchange(ir::edge_at(function, id), {middle});
  for (std::size_t i = 0; i < onward.arguments.size(); ++i) {
    Value& argument = onward.arguments[i];
    if (ir::is_floating(function[argument].op)) continue;
    ir::edge_at(function, id).arguments.push_back(argument);
    argument = function.add_parameter(middle, function[function[onward.target].parameters[i]].type);
  }
  const Location location = function[instructions[0]].location;
  function[middle].instructions = std::move(instructions);
  function.append(middle, {.op = Op::jump, .location = location});
  function[middle].successors.push_back(std::move(onward));
}

std::optional<uint64_t> called_helper(const ir::Function& function,
                                      const ir::Instruction& instruction) {
  if (instruction.op != Op::call || function[instruction.a].op != Op::constant) return std::nullopt;
  return function[instruction.a].bits();
}

}  // namespace osmia::lower
