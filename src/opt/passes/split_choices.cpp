#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "facts/provenance.h"
#include "opt/passes/parameter_owners.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

// The kernel has no indirect call, and accesses its context only at offsets in the instruction. So
// a pointer that is chosen among functions or context fields is followed by a number that says
// which, and its use tests that number.
class ChoiceSplitter {
 public:
  ChoiceSplitter(const Context& context, ir::Function& function, Value kernel_context)
      : module_(context.module),
        function_(function),
        context_(kernel_context),
        flow_(function),
        owners_(function, flow_) {}

  bool run() {
    find_names();
    if (names_.empty()) return false;
    std::vector<std::pair<BlockId, Value>> uses;
    for (const BlockId block : flow_.order()) {
      for (const Value value : function_[block].instructions) {
        if (!needs_name(function_[value])) continue;
        uses.emplace_back(block, value);
        number(function_[value].a);
      }
    }
    if (uses.empty()) return false;
    for (const BlockId block : flow_.order()) test_number_for_null(function_[block].terminator());
    // From the last, so that each use is still in the block where it was found.
    for (auto use = uses.rbegin(); use != uses.rend(); ++use) split(use->first, use->second);
    return true;
  }

 private:
  // A function or a field, as a value that may be used anywhere, and an offset from it.
  using Name = std::pair<Value, int64_t>;
  static constexpr int64_t null = 0;
  static constexpr int64_t unnamed = 1;
  static constexpr int64_t first_name = 2;

  int64_t number_of_leaf(Value value) {
    const auto [base, offset] = facts::displacement_of(function_, value);
    const ir::Instruction& origin = function_[base];
    if (origin.op == Op::constant && origin.bits() == 0) return null;
    const bool is_function =
        origin.op == Op::symbol_address && module_[origin.symbol()].is_function() && offset == 0;
    if (!is_function && base != context_) return unnamed;
    const auto [entry, is_new] =
        name_numbers_.try_emplace({base, offset}, first_name + names_.size());
    if (is_new) names_.emplace_back(base, offset);
    return entry->second;
  }

  // Finds the numbers that each pointer parameter may have.
  void find_names() {
    for (bool again = true; again;) {
      again = false;
      for (const BlockId block : flow_.order().subspan(1)) {
        for (const Value parameter : function_[block].parameters) {
          if (function_[parameter].type == Type::i32) continue;
          std::vector<int64_t> all;
          owners_.for_each_argument(parameter, [&](ir::EdgeId, Value argument) {
            if (!owners_.block_of(argument)) return all.push_back(number_of_leaf(argument));
            all.insert(all.end(), options_[argument].begin(), options_[argument].end());
          });
          std::ranges::sort(all);
          all.erase(std::unique(all.begin(), all.end()), all.end());
          again |= all != options_[parameter] && flow_.has_cycles();
          options_[parameter] = std::move(all);
        }
      }
    }
  }

  bool needs_name(const ir::Instruction& use) {
    const bool is_call = use.op == Op::call && !function_.call(use).second_result;
    if ((!is_call && use.op != Op::load && use.op != Op::store) || !owners_.block_of(use.a))
      return false;
    const std::vector<int64_t>& options = options_[use.a];
    if (options.empty() || options.back() < first_name) return false;
    return (names_[options.back() - first_name].first == context_) != is_call;
  }

  // Gives the parameter, and those that it comes from, a number and a remainder beside it.
  void number(Value start) {
    std::vector<Value> added;
    const auto add = [&](Value parameter) {
      if (numbers_.contains(parameter)) return;
      numbers_[parameter] = function_.add_parameter(owners_.block_of(parameter), Type::i64);
      unnamed_[parameter] = function_.add_parameter(owners_.block_of(parameter), Type::ptr);
      added.push_back(parameter);
    };
    add(start);
    // NOLINTNEXTLINE(modernize-loop-convert): the body adds to it
    for (std::size_t index = 0; index < added.size(); ++index) {
      owners_.for_each_argument(added[index], [&](ir::EdgeId edge, Value argument) {
        std::vector<Value>& arguments = edge_at(function_, edge).arguments;
        if (owners_.block_of(argument)) {
          add(argument);
          arguments.insert(arguments.end(), {numbers_[argument], unnamed_[argument]});
        } else {
          const int64_t option = number_of_leaf(argument);
          arguments.push_back(function_.constant(Type::i64, option));
          arguments.push_back(option == unnamed ? argument : function_.undefined());
        }
      });
    }
  }

  // Then nothing may need the pointer itself any more.
  void test_number_for_null(Value terminator) {
    ir::Instruction& test = function_[terminator];
    if (test.op != Op::branch || test.condition > ir::Condition::not_equal ||
        !numbers_.contains(test.a) || function_[test.b].op != Op::constant ||
        function_[test.b].bits() != 0 || std::ranges::binary_search(options_[test.a], unnamed)) {
      return;
    }
    const auto may_be_null = [&](int64_t option) {
      if (option < first_name) return false;
      const ir::Instruction& name = function_[names_[option - first_name].first];
      return name.op == Op::symbol_address && module_[name.symbol()].linkage == ir::Linkage::weak;
    };
    if (std::ranges::any_of(options_[test.a], may_be_null)) return;
    test.a = numbers_[test.a];
    test.type = Type::i64;
  }

  void split(BlockId block, Value use) {
    const ir::Instruction original = function_[use];
    const BlockId rest = function_.add_block();
    std::vector<Value>& instructions = function_[block].instructions;
    const auto place = std::ranges::find(instructions, use);
    function_[rest].instructions.assign(place + 1, instructions.end());
    function_[rest].successors = std::exchange(function_[block].successors, {});
    instructions.erase(place, instructions.end());
    const bool has_value = original.op != Op::store && original.type != Type::none;
    if (has_value) {
      const bool is_exact = original.op == Op::load && original.type == Type::i32;
      function_[use] = {.op = Op::parameter, .type = is_exact ? Type::i64 : original.type};
      function_[rest].parameters.push_back(use);
    }

    std::vector<int64_t> options = options_[original.a];
    std::erase(options, null);
    for (const int64_t option : options) {
      BlockId arm = block;
      if (option != options.back()) {
        arm = function_.add_block();
        const BlockId next = function_.add_block();
        function_.append(block, {.op = Op::branch,
                                 .type = Type::i64,
                                 .a = numbers_[original.a],
                                 .b = function_.constant(Type::i64, option),
                                 .location = original.location});
        function_[block].successors = {{arm}, {next}};
        block = next;
      }
      const Value result = append_specialized(arm, original, option);
      function_.append(arm, {.op = Op::jump});
      function_[arm].successors = {{rest, std::vector<Value>(has_value, result)}};
    }
  }

  Value append_specialized(BlockId block, ir::Instruction use, int64_t option) {
    if (use.op == Op::call) {
      function_.calls.push_back(ir::Call(function_.call(use)));
      use.index = function_.calls.size() - 1;
    }
    if (option == unnamed) {
      use.a = unnamed_[use.a];
    } else {
      const auto [base, offset] = names_[option - first_name];
      use.a = offset == 0 ? base
                          : function_.append(block, {.op = Op::add,
                                                     .type = Type::ptr,
                                                     .a = base,
                                                     .b = function_.constant(Type::i64, offset)});
    }
    return function_.append(block, use);
  }

  const ir::Module& module_;
  ir::Function& function_;
  const Value context_;
  const ir::ControlFlow flow_;
  const ParameterOwners owners_;
  std::vector<Name> names_;
  boost::unordered_flat_map<Name, int64_t> name_numbers_;
  IdVector<Value, std::vector<int64_t>> options_{function_.values.size()};
  boost::unordered_flat_map<Value, Value> numbers_;
  boost::unordered_flat_map<Value, Value> unnamed_;  // the pointer, where it has no name
};

}  // namespace

bool split_choices(Context& context, ir::SymbolId id) {
  ir::Function& function = context.body(id);
  const std::vector<Value>& parameters = function[ir::Function::entry].parameters;
  const Value kernel_context =
      context.has_kernel_context(id) && !parameters.empty() ? parameters[0] : Value();
  const auto passes_name = [&](const ir::Edge& edge) {
    return std::ranges::any_of(edge.arguments, [&](Value argument) {
      const Value base = facts::displacement_of(function, argument).base;
      return base == kernel_context || (function[base].op == Op::symbol_address &&
                                        context.module[function[base].symbol()].is_function());
    });
  };
  const auto has_name = [&](const ir::Block& block) {
    return std::ranges::any_of(block.successors, passes_name);
  };
  return std::ranges::any_of(function.blocks, has_name) &&
         ChoiceSplitter(context, function, kernel_context).run();
}

}  // namespace osmia::opt
