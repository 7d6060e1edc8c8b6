#include "opt/passes/passes.h"
#include "opt/passes/use_counts.h"

#include <optional>

namespace osmia::opt {
namespace {

using ir::Condition;
using ir::Op;
using ir::Type;

// A value with another use stays the one that is compared, so that the verifier follows it.
class BitTests {
 public:
  explicit BitTests(ir::Function& function) : function_(function), uses_(count_uses(function)) {}

  void simplify(ir::Value id) {
    ir::Instruction branch = function_[id];
    const bool tests_zero = branch.condition <= Condition::not_equal && constant_of(branch.b) == 0;
    if (tests_zero && is_only_here(branch.a, Op::bit_and)) {
      const ir::Instruction& mask = function_[branch.a];
      branch.condition =
          branch.condition == Condition::equal ? Condition::no_bits : Condition::any_bits;
      if (mask.type == Type::i32) branch.type = Type::i32;
      branch.b = mask.b;
      branch.a = mask.a;
    }
    if (is_only_here(branch.a, Op::shift_right)) test_before_shift(branch);
    function_[id] = branch;
  }

 private:
  std::optional<uint64_t> constant_of(ir::Value value) const {
    return function_[value].op == Op::constant ? std::optional(function_[value].bits())
                                               : std::nullopt;
  }

  bool is_only_here(ir::Value value, Op op) const {
    return function_[value].op == op && uses_[value] == 1;
  }

  // A bit-field is tested where it lies.
  void test_before_shift(ir::Instruction& branch) {
    const ir::Instruction shift = function_[branch.a];
    const std::optional<uint64_t> count = constant_of(shift.b);
    const std::optional<uint64_t> operand = constant_of(branch.b);
    if (!count || !operand || *count > 30 || *operand > uint64_t{INT32_MAX} >> *count) return;
    if (branch.condition >= Condition::any_bits) {
      branch.b = function_.constant(Type::i64, *operand << *count);
    } else if (branch.condition <= Condition::not_equal && *operand == 0 &&
               width_of(shift.type) <= width_of(branch.type)) {
      branch.condition =
          branch.condition == Condition::equal ? Condition::less_equal : Condition::greater;
      branch.type = shift.type;
      branch.b = function_.constant(Type::i64, low_bits(*count));
    } else {
      return;
    }
    branch.a = shift.a;
  }

  ir::Function& function_;
  UseCounts uses_;
};

}  // namespace

void select_bit_tests(ir::Function& function) {
  BitTests tests(function);
  for (const ir::Block& block : function.blocks) {
    if (function[block.terminator()].op == Op::branch) tests.simplify(block.terminator());
  }
}

}  // namespace osmia::opt
