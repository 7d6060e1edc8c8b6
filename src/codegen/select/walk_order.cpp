#include "codegen/select/walk_order.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace osmia::codegen {
namespace {

using ir::Op;
using ir::Value;

constexpr float unknown = 0x1p32F;
// How many joins are passed in search of one that both ways reach.
constexpr unsigned max_joins_passed = 8;
constexpr std::size_t min_blocks_left = 16;

// The next join on the paths from somewhere, and how vague the vaguest of them is there.
struct Prospect {
  ir::BlockId join;
  uint32_t position = UINT32_MAX;  // where the paths arrive; the end of a loop for its header
  float vagueness = 0;
};

class WalkOrder {
 public:
  WalkOrder(const Analyzed& function, const RangeUses& uses)
      : function_(function.body),
        flow_(function.flow),
        loops_(function.loops),
        uses_(uses),
        spreads_(function_.values.size()),
        last_tests_(function_.values.size()),

        prospects_(function_.blocks.size()) {}

  IdVector<ir::BlockId, int8_t> run() {
    for (const ir::BlockId block : loops_.order()) measure(block);
    IdVector<ir::BlockId, int8_t> ways(function_.blocks.size(), -1);
    for (const ir::BlockId block : std::views::reverse(loops_.order())) {
      const std::size_t count = function_[block].successors.size();
      if (count > 0) prospects_[block] = prospect_of({block, 0});
      if (function_[function_[block].terminator()].op != Op::branch) continue;
      const int8_t way = choose(block);
      if (way >= 0 && is_worth_a_jump(block, way)) ways[block] = way;
    }
    return ways;
  }

 private:
  // Roughly how many values the verifier takes for possible, less one. For a pointer, offsets.
  float spread_of(const ir::Instruction& instruction) const {
    const auto constant = [&] { return function_[instruction.b].bits(); };
    const bool has_constant = instruction.b && function_[instruction.b].op == Op::constant;
    const float a = instruction.a ? spreads_[instruction.a] : 0;
    switch (instruction.op) {
      case Op::add:
      case Op::sub:
      case Op::bit_or:
      case Op::bit_xor: return a + spreads_[instruction.b];
      case Op::bit_and: return has_constant ? std::min<float>(a, constant()) : a;
      case Op::mul: return has_constant ? a * constant() : unknown;
      case Op::shift_left: return has_constant ? std::ldexp(a, constant() & 63) : unknown;
      case Op::shift_right:
        return has_constant ? std::ldexp(a, -static_cast<int>(constant() & 31)) : a;
      case Op::zero_extend:
      case Op::sign_extend:
      case Op::field_address: return a;
      case Op::load: return instruction.size < 4 ? low_bits(8 * instruction.size) : unknown;
      default: return instruction.type == ir::Type::ptr ? 0 : unknown;
    }
  }

  // What is added to a pointer counts, and the pointer itself does not.
  float offset_spread(Value pointer) const {
    const Op op = function_[pointer].op;
    return op == Op::load || op == Op::call ? 0 : spreads_[pointer];
  }

  void measure(ir::BlockId id) {
    const ir::Block& block = function_[id];
    for (std::size_t index = 0; index < block.parameters.size(); ++index) {
      const Value parameter = block.parameters[index];
      if (id == ir::Function::entry) spreads_[parameter] = spread_of(function_[parameter]);
      for (const ir::EdgeId edge : flow_.predecessors(id)) {
        spreads_[parameter] = std::max(spreads_[parameter], spread_on(edge, index));
      }
    }
    for (const Value value : block.instructions) {
      const ir::Instruction& instruction = function_[value];
      const bool is_offset = instruction.op == Op::add && instruction.type == ir::Type::ptr;
      spreads_[value] =
          std::min(unknown, is_offset ? offset_spread(instruction.a) + spreads_[instruction.b]
                                      : spread_of(instruction));
      if (instruction.op == Op::branch) last_tests_[instruction.a] = loops_.position(id);
    }
  }

  // The successor on which a branch has found its operand equal to a constant, or -1.
  int equal_side(const ir::Instruction& branch) const {
    const bool is_equality =
        branch.op == Op::branch && branch.condition <= ir::Condition::not_equal;
    if (!is_equality || function_[branch.b].op != Op::constant) return -1;
    return branch.condition == ir::Condition::equal ? 0 : 1;
  }

  float spread_on(ir::EdgeId id, std::size_t index) const {
    const ir::Edge& edge = edge_at(function_, id);
    const Value argument = edge.arguments[index];
    const ir::Instruction& branch = function_[function_[id.source].terminator()];
    if (branch.a == argument && equal_side(branch) == static_cast<int>(id.index)) return 0;
    const bool is_pointer =
        function_[function_[edge.target].parameters[index]].type == ir::Type::ptr;
    return is_pointer ? offset_spread(argument) : spreads_[argument];
  }

  Prospect prospect_of(ir::EdgeId id) const {
    const ir::BlockId target = edge_at(function_, id).target;
    if (flow_.predecessors(target).size() == 1) return prospects_[target];
    const bool closes_loop = flow_.is_back_edge(id.source, target);
    Prospect prospect{target, 2 * loops_.position(target)};
    if (closes_loop) prospect.position = 2 * loops_[loops_.headed_by(target)].end - 1;
    const std::vector<Value>& parameters = function_[target].parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const Value parameter = parameters[index];
      if (!uses_.is_needed(parameter) && last_tests_[parameter] == 0) continue;
      prospect.vagueness += std::log2(1 + spread_on(id, index));
    }
    return prospect;
  }

  // The way on which the branch itself teaches less about a value that is tested after the join.
  int way_that_teaches_less(const ir::Instruction& branch, uint32_t join) const {
    const int equal = equal_side(branch);
    const bool matters = branch.type != ir::Type::ptr && 2 * last_tests_[branch.a] >= join;
    return equal >= 0 && matters ? 1 - equal : -1;
  }

  // Falling straight into the join puts the other way out of line, so much must be left to walk.
  bool is_worth_a_jump(ir::BlockId block, int way) const {
    const ir::BlockId join = prospects_[block].join;
    if (function_[block].successors[way].target != join || loops_.innermost(join)) return true;
    return loops_.order().size() - loops_.position(join) >= min_blocks_left;
  }

  int8_t choose(ir::BlockId block) {
    Prospect ways[] = {prospects_[block], prospect_of({block, 1})};
    const Prospect nearest = ways[ways[1].position < ways[0].position];
    for (unsigned step = 0; ways[0].position != ways[1].position; ++step) {
      Prospect& earlier = ways[ways[1].position < ways[0].position];
      if (step == max_joins_passed || earlier.position % 2 || !prospects_[earlier.join].join) {
        prospects_[block] = nearest;
        return -1;
      }
      earlier = prospects_[earlier.join];
    }
    const bool second_is_vaguer = ways[1].vagueness > ways[0].vagueness;
    prospects_[block] = ways[second_is_vaguer];
    if (!ways[0].join) return -1;
    if (ways[0].vagueness != ways[1].vagueness) return second_is_vaguer;
    return way_that_teaches_less(function_[function_[block].terminator()], ways[0].position);
  }

  const ir::Function& function_;
  const ir::ControlFlow& flow_;
  const ir::Loops& loops_;
  const RangeUses& uses_;
  IdVector<Value, float> spreads_;
  IdVector<Value, uint32_t> last_tests_;  // positions of blocks

  IdVector<ir::BlockId, Prospect> prospects_;
};

}  // namespace

IdVector<ir::BlockId, int8_t> find_vaguer_ways(const Analyzed& function, const RangeUses& uses) {
  if (function.body.blocks.size() == 1) return IdVector<ir::BlockId, int8_t>(1, -1);
  return WalkOrder(function, uses).run();
}

}  // namespace osmia::codegen
