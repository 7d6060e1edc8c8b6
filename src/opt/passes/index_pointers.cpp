#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "facts/provenance.h"
#include "opt/passes/parameter_owners.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using facts::Region;
using ir::BlockId;
using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;

Condition with_sign(Condition condition) {
  switch (condition) {
    case Condition::less: return Condition::signed_less;
    case Condition::less_equal: return Condition::signed_less_equal;
    case Condition::greater: return Condition::signed_greater;
    case Condition::greater_equal: return Condition::signed_greater_equal;
    default: return condition;
  }
}

// The verifier learns nothing from comparing two pointers into one object, unless that is a packet.
// It does from comparing their offsets, if the pointers are then made from those.
class PointerIndexer {
 public:
  PointerIndexer(Context& context, ir::SymbolId id)
      : context_(context),
        function_(context.body(id)),
        is_program_(context.has_kernel_context(id)),
        provenance_(context.module, function_, is_program_),
        flow_(function_),
        owners_(function_, flow_),
        roots_(function_.values.size()),
        offsets_(function_.values.size()),
        is_indexed_(function_.values.size()) {}

  bool run() {
    provenance_.follow_parameters();
    find_roots();
    std::vector<BlockId> tests;
    bool has_work = false;
    for (const BlockId block : flow_.order()) {
      for (const Value value : function_[block].instructions) {
        const ir::Instruction& instruction = function_[value];
        if (instruction.op == Op::load && walks_address_table(instruction.a)) {
          has_work = true;
          require(instruction.a);
        } else if (instruction.op == Op::branch && compares_within_object(instruction)) {
          has_work = true;
          tests.push_back(block);
          for (const Value side : {instruction.a, instruction.b})
            require(facts::displacement_of(function_, side).base);
        }
      }
    }
    if (!has_work) return false;
    const std::vector<Test> originals = describe(tests);
    for (const BlockId block : flow_.order()) add_offsets(block);
    for (const Value parameter : parameters_) pass_offsets(parameter);
    for (const Test& test : originals) compare_offsets(test);
    for (const BlockId block : flow_.order()) {
      for_each_use(function_, block, [&](Value& value) {
        if (const auto found = pointers_.find(value); found != pointers_.end())
          value = found->second;
      });
    }
    return true;
  }

 private:
  struct Test {
    BlockId block;
    facts::Displacement a, b;
  };

  bool is_sum(Value value) const {
    return function_[value].op == Op::add && function_[value].type == Type::ptr;
  }

  // None for a parameter that no path has reached yet.
  Value root_of(Value value) const {
    return is_sum(value) || owners_.block_of(value) ? roots_[value] : value;
  }

  // A parameter that receives pointers into different objects is a root itself.
  void find_roots() {
    for (bool again = true; again;) {
      again = false;
      for (const BlockId block : flow_.order()) {
        for (const Value parameter : function_[block].parameters) {
          if (!owners_.block_of(parameter) || roots_[parameter] == parameter) continue;
          Value common = function_[parameter].type == Type::ptr ? Value() : parameter;
          owners_.for_each_argument(parameter, [&](ir::EdgeId edge, Value argument) {
            const Value root = root_of(argument);
            const bool is_outdated =
                flow_.is_back_edge(edge.source, block) && common && common != roots_[parameter];
            if (root && !is_outdated) common = !common || common == root ? root : parameter;
          });
          again |= std::exchange(roots_[parameter], common) != common && flow_.has_cycles();
        }
        for (const Value value : function_[block].instructions) {
          if (is_sum(value)) roots_[value] = root_of(function_[value].a);
        }
      }
    }
  }

  bool walks_address_table(Value pointer) const {
    const ir::Instruction& root = function_[root_of(pointer)];
    return root.op == Op::symbol_address && context_.summaries[root.symbol()].is_constant &&
           !context_.module[root.symbol()].variable.addresses.empty() &&
           owners_.block_of(provenance_.root(pointer));
  }

  bool compares_within_object(const ir::Instruction& test) const {
    if (test.type != Type::ptr || test.condition > Condition::less_equal) return false;
    const Value root = root_of(test.a);
    if (root != root_of(test.b)) return false;
    const Region region = provenance_.region(root);
    const bool is_argument = !is_program_ && function_[root].op == Op::parameter &&
                             !owners_.block_of(root) && !context_.options.signed_sums_wrap;
    return region == Region::stack || region == Region::global || region == Region::map ||
           is_argument;
  }

  void require(Value start) {
    std::vector<Value> pending{start};
    while (!pending.empty()) {
      const Value value = pending.back();
      pending.pop_back();
      if (root_of(value) == value || std::exchange(is_indexed_[value], 1)) continue;
      if (is_sum(value)) {
        pending.push_back(function_[value].a);
      } else {
        owners_.for_each_argument(value,
                                  [&](ir::EdgeId, Value argument) { pending.push_back(argument); });
      }
    }
  }

  std::vector<Test> describe(std::span<const BlockId> blocks) const {
    std::vector<Test> tests;
    for (const BlockId block : blocks) {
      const ir::Instruction& test = function_[function_[block].terminator()];
      tests.push_back({block, facts::displacement_of(function_, test.a),
                       facts::displacement_of(function_, test.b)});
    }
    return tests;
  }

  Value offset_of(Value pointer) {
    return offsets_[pointer] ? offsets_[pointer] : function_.constant(Type::i64, 0);
  }

  void add_offsets(BlockId block) {
    const std::vector<Value> instructions = std::exchange(function_[block].instructions, {});
    const auto add_pointer = [&](Value value) {
      pointers_[value] = function_.append(block, {.op = Op::add,
                                                  .type = Type::ptr,
                                                  .a = roots_[value],
                                                  .b = offsets_[value],
                                                  .location = function_[value].location});
    };
    for (const Value parameter : std::vector(function_[block].parameters)) {
      if (!is_indexed_[parameter]) continue;
      offsets_[parameter] = function_.add_parameter(block, Type::i64);
      parameters_.push_back(parameter);
      add_pointer(parameter);
    }
    for (const Value value : instructions) {
      function_[block].instructions.push_back(value);
      if (!is_indexed_[value]) continue;
      ir::Instruction sum = function_[value];
      sum.type = Type::i64;
      sum.a = offset_of(sum.a);
      offsets_[value] = function_.append(block, sum);
      add_pointer(value);
    }
  }

  void pass_offsets(Value parameter) {
    owners_.for_each_argument(parameter, [&](ir::EdgeId edge, Value argument) {
      edge_at(function_, edge).arguments.push_back(offset_of(argument));
    });
  }

  // The constants go to the side of the limit, so that the offset itself is what is compared.
  void compare_offsets(const Test& test) {
    std::vector<Value>& instructions = function_[test.block].instructions;
    const Value terminator = instructions.back();
    instructions.pop_back();
    const bool first_is_limit = !offsets_[test.a.base];
    const auto& [position, limit] =
        first_is_limit ? std::pair(test.b, test.a) : std::pair(test.a, test.b);
    ir::Instruction branch = function_[terminator];
    branch.type = Type::i64;
    branch.condition = with_sign(first_is_limit ? mirrored(branch.condition) : branch.condition);
    branch.a = offset_of(position.base);
    branch.b = function_.append(test.block,
                                {.op = Op::add,
                                 .type = Type::i64,
                                 .a = offset_of(limit.base),
                                 .b = function_.constant(Type::i64, limit.offset - position.offset),
                                 .location = branch.location});
    function_[terminator] = branch;
    instructions.push_back(terminator);
  }

  const Context& context_;
  ir::Function& function_;
  const bool is_program_;
  facts::Provenance provenance_;
  const ir::ControlFlow flow_;
  const ParameterOwners owners_;
  IdVector<Value, Value> roots_;
  IdVector<Value, Value> offsets_;
  IdVector<Value, uint8_t> is_indexed_;
  std::vector<Value> parameters_;                     // that were given an offset, in that order
  boost::unordered_flat_map<Value, Value> pointers_;  // as they are made from their offsets
};

}  // namespace

bool index_pointers(Context& context, ir::SymbolId function) {
  return PointerIndexer(context, function).run();
}

}  // namespace osmia::opt
