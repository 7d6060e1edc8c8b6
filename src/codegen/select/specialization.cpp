#include "codegen/select/specialization.h"

#include <boost/container_hash/hash.hpp>

#include "facts/callee.h"

namespace osmia::codegen {
namespace {

using ir::Op;

uint64_t hash(auto... parts) {
  std::size_t seed = 1;
  (boost::hash_combine(seed, parts), ...);
  return seed;
}

}  // namespace

ir::Value Specializations::root_of(ir::Value pointer) const {
  for (unsigned step = 0; step < 4; ++step) {
    const ir::Instruction& sum = function_[pointer];
    if (sum.op != Op::field_address && (sum.op != Op::add || sum.type != ir::Type::ptr)) break;
    pointer = sum.a;
  }
  return pointer;
}

uint64_t Specializations::kind_of(ir::Value pointer) const {
  const ir::Value root = root_of(pointer);
  const ir::Instruction& origin = function_[root];
  if (origin.op == Op::slot_address) return hash(origin.op);
  if (is_floating(origin.op)) return hash(origin.op, origin.bits());
  const std::vector<ir::Value>& parameters = function_[ir::Function::entry].parameters;
  if (origin.op == Op::load && is_program_ && !parameters.empty() && origin.a == parameters[0]) {
    return hash(origin.op, origin.bits());
  }
  if (origin.op == Op::call && facts::effects_of(function_, origin).returns_map_memory) {
    const ir::Value map = facts::argument_of(function_, origin, 0);
    if (map && function_[map].op == Op::symbol_address)
      return hash(origin.op, function_[map].index);
  }
  return hash(Op::parameter, root.index());
}

uint64_t Specializations::of_access(ir::Value access) const {
  const ir::Instruction& origin = function_[root_of(function_[access].a)];
  const bool is_plain =
      origin.op == Op::slot_address ||
      (origin.op == Op::call && facts::effects_of(function_, origin).returns_map_memory) ||
      (origin.op == Op::symbol_address && program_.symbols[origin.symbol()].is_data);
  return is_plain ? 0 : kind_of(function_[access].a);
}

uint64_t Specializations::of_call(ir::Value value) const {
  const ir::Instruction& call = function_[value];
  const ir::SymbolId callee = facts::callee_of(function_, call);
  const bool is_known =
      callee ? program_.module[callee].is_defined : facts::calls_helper(function_, call);
  // The kernel builds the types of a kfunc's arguments into its call.
  if (call.flags.no_merge || !is_known) return hash(value.index());

  const target::Helper& helper = facts::effects_of(function_, call);
  uint64_t all = 0;
  int position = 0;
  for (const ir::Argument& argument : function_.call(call).arguments) {
    const ir::Instruction& passed = function_[argument.value];
    // The probe reads take their source as a mere number.
    const bool is_source = helper.output == 0 && position++ == 2;
    const bool matters =
        is_floating(passed.op) || argument.type == ir::Type::ptr || passed.type == ir::Type::ptr;
    all = hash(all, matters && !is_source ? kind_of(argument.value) : 0);
  }
  return all;
}

}  // namespace osmia::codegen
