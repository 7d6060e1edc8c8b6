#include <algorithm>
#include <bit>
#include <functional>
#include <optional>

#include "opt/copy/uses.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

// The verifier walks so many choices in a row in each combination without trouble.
constexpr uint64_t harmless_choices = 12;
constexpr std::size_t max_arm_size = 3;

// `base op amount` if a branch goes one way, and `base` if not. With no base, `amount` or zero.
struct Choice {
  BlockId block;
  unsigned way = 0;
  std::size_t index = 0;  // of the join's parameter
  Op op = Op::add;
  Type type = Type::i64;
  Value base, amount;
};

// `if (c) mask |= bit` gives each path another constant. If the verifier has to follow that value,
// it cannot join the paths, and n choices make 2^n of them.
class Flattener {
 public:
  Flattener(const Context& context, ir::Function& function)
      : function_(function), source_(context.module, function) {}

  void run() {
    std::vector<Choice> choices;
    for (const BlockId block : source_.flow.order()) {
      if (function_[function_[block].terminator()].op != Op::branch) continue;
      std::optional<Choice> choice = find(block, 0);
      if (!choice) choice = find(block, 1);
      if (choice) choices.push_back(*choice);
    }
    const auto is_in_long_loop = [&](const Choice& choice) {
      return may_repeat_often(choice.block);
    };
    if (choices.size() <= harmless_choices && std::ranges::none_of(choices, is_in_long_loop))
      return;
    const Uses uses(source_);
    std::erase_if(choices, [&](const Choice& choice) { return !multiplies_paths(uses, choice); });
    if (choices.size() <= harmless_choices) std::erase_if(choices, std::not_fn(is_in_long_loop));
    for (const Choice& choice : choices) flatten(choice);
    if (!choices.empty()) clean(function_);
  }

 private:
  const ir::Edge& direct_edge(const Choice& choice) const {
    return function_[choice.block].successors[1 - choice.way];
  }

  bool is_plain_arithmetic(Value value) const {
    const ir::Instruction& instruction = function_[value];
    return instruction.op >= Op::add && instruction.op <= Op::byte_swap &&
           instruction.type != Type::ptr;
  }

  std::optional<Choice> find(BlockId block, unsigned way) const {
    Choice choice{block, way};
    const ir::Edge& direct = direct_edge(choice);
    const ir::Edge* other = &function_[block].successors[way];
    if (other->target != direct.target) {
      const ir::Block& arm = function_[other->target];
      if (source_.flow.predecessors(other->target).size() > 1 ||
          arm.instructions.size() > max_arm_size + 1 ||
          function_[arm.terminator()].op != Op::jump || arm.successors[0].target != direct.target ||
          !std::all_of(arm.instructions.begin(), arm.instructions.end() - 1,
                       [&](Value value) { return is_plain_arithmetic(value); })) {
        return std::nullopt;
      }
      other = &arm.successors.front();
    }
    const auto [plain, changed] = std::ranges::mismatch(direct.arguments, other->arguments);
    if (plain == direct.arguments.end() ||
        !std::equal(plain + 1, direct.arguments.end(), changed + 1))
      return std::nullopt;
    choice.index = plain - direct.arguments.begin();
    if (function_[function_[direct.target].parameters[choice.index]].type == Type::ptr)
      return std::nullopt;

    const ir::Instruction& update = function_[*changed];
    if (function_[*plain].op == Op::constant && function_[*plain].bits() == 0) {
      choice.amount = *changed;
    } else if (keeps_width(update, *plain, direct.target, choice.index) &&
               (update.op == Op::add || update.op == Op::bit_or || update.op == Op::bit_xor) &&
               update.type != Type::ptr && (update.a == *plain || update.b == *plain)) {
      choice.op = update.op;
      choice.type = update.type;
      choice.base = *plain;
      choice.amount = update.a == *plain ? update.b : update.a;
    }
    return choice.amount && is_counted(choice.amount) ? std::optional(choice) : std::nullopt;
  }

  // A 32-bit operation would clear the upper half of the base on the way that leaves it alone.
  bool keeps_width(const ir::Instruction& update, Value base, BlockId join,
                   std::size_t index) const {
    const ir::Instruction& origin = function_[base];
    return update.type != Type::i32 ||
           function_[function_[join].parameters[index]].type == Type::i32 ||
           (origin.type == Type::i32 && is_binary(origin.op));
  }

  // Whether it is a small constant, or a constant shifted by something.
  bool is_counted(Value value) const {
    if (function_[value].op == Op::sign_extend || function_[value].op == Op::zero_extend)
      value = function_[value].a;
    const ir::Instruction& amount = function_[value];
    if (amount.op == Op::shift_left) return function_[amount.a].op == Op::constant;
    return amount.op == Op::constant &&
           (amount.bits() <= INT32_MAX || std::has_single_bit(amount.bits()));
  }

  bool may_repeat_often(BlockId block) const {
    const ir::LoopId loop = source_.loops.innermost(block);
    if (!loop) return false;
    const auto ends_soon = [&](BlockId test) {
      const ir::Instruction& branch = function_[function_[test].terminator()];
      const ir::Instruction& limit = function_[branch.b];
      return limit.op == Op::constant && limit.bits() > 0 && limit.bits() <= harmless_choices &&
             branch.condition > ir::Condition::not_equal;
    };
    return source_.loops[loop].parent || std::ranges::none_of(source_.exit_tests(loop), ends_soon);
  }

  // The branch must be no check: nothing that the verifier needs may be learned from it.
  bool multiplies_paths(const Uses& uses, const Choice& choice) const {
    const ir::Instruction& branch = function_[function_[choice.block].terminator()];
    const Value joined = function_[direct_edge(choice).target].parameters[choice.index];
    const auto is_checked = [&](Value side) {
      const bool is_constant =
          is_floating(function_[side].op) || function_[side].op == Op::relocated;
      return is_constant ? function_[side].op != Op::constant : uses.is_needed_as_bound(side);
    };
    return branch.type != Type::ptr && uses.is_observed(joined) &&
           (choice.base || uses.only_feeds_arithmetic(joined)) && !is_checked(branch.a) &&
           !is_checked(branch.b);
  }

  void flatten(const Choice& choice) {
    ir::Edge edge = direct_edge(choice);
    ir::Block& block = function_[choice.block];
    const Value terminator = block.terminator();
    ir::Instruction test = function_[terminator];
    block.instructions.pop_back();
    if (const BlockId arm = block.successors[choice.way].target; arm != edge.target) {
      std::vector<Value>& moved = function_[arm].instructions;
      block.instructions.insert(block.instructions.end(), moved.begin(), moved.end() - 1);
      moved.erase(moved.begin(), moved.end() - 1);
    }
    const auto emit = [&](Op op, Type type, Value a, Value b) {
      return function_.append(choice.block,
                              {.op = op, .type = type, .a = a, .b = b, .location = test.location});
    };
    test.op = Op::compare;
    if (choice.way == 1) test.condition = inverse(test.condition);
    const Value bit = function_.append(choice.block, test);
    // The verifier follows a product only by a constant, but any mask.
    const Value part = function_[choice.amount].op == Op::constant
                           ? emit(Op::mul, Type::i64, bit, choice.amount)
                           : emit(Op::bit_and, Type::i64, choice.amount,
                                  emit(Op::sub, Type::i64, function_.constant(Type::i64, 0), bit));
    edge.arguments[choice.index] =
        choice.base ? emit(choice.op, choice.type, choice.base, part) : part;
    function_[terminator] = {.op = Op::jump, .location = test.location};
    block.instructions.push_back(terminator);
    block.successors.assign(1, edge);
  }

  ir::Function& function_;
  const Source source_;
};

}  // namespace

void flatten_choices(const Context& context, ir::Function& function) {
  const auto has_parameters = [](const ir::Block& block) { return !block.parameters.empty(); };
  if (std::count_if(function.blocks.begin() + 1, function.blocks.end(), has_parameters) > 1)
    Flattener(context, function).run();
}

}  // namespace osmia::opt
