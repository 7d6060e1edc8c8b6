#include "ir/check.h"

#include <bit>
#include <vector>

#include "ir/control_flow.h"
#include "ir/dominators.h"
#include "ir/print.h"
#include "ir/spelling.h"
#include "support/fatal.h"
#include "support/format.h"

namespace osmia::ir {
namespace {

struct Arity {
  unsigned least, most;
};

Arity arity_of(Op op) {
  switch (op) {
    case Op::relocated:
    case Op::assembly:
    case Op::assembly_goto:
    case Op::count:
    case Op::jump:
    case Op::unreachable: return {0, 0};
    case Op::negate:
    case Op::zero_extend:
    case Op::sign_extend:
    case Op::byte_swap:
    case Op::cast_address_space:
    case Op::is_constant:
    case Op::field_address:
    case Op::load:
    case Op::call: return {1, 1};
    case Op::floating: return {1, 2};
    case Op::unsupported:
    case Op::return_: return {0, 2};
    case Op::atomic_compare_exchange:
    case Op::copy:
    case Op::fill: return {3, 3};
    default: return {2, 2};
  }
}

bool has_size(Op op) {
  return has_address(op) || op == Op::zero_extend || op == Op::sign_extend || op == Op::byte_swap ||
         op == Op::packet_load || op == Op::floating;
}

bool is_width(unsigned bytes) { return bytes <= 8 && std::has_single_bit(bytes); }

// Each stage relies on the ones before it, and the first fault is kept.
class Checker {
 public:
  Checker(const Module& module, const Function& function)
      : module_(module), function_(function), places_(function.values.size()) {}

  std::optional<std::string> run();

 private:
  // Where a value is defined: parameters come at position zero, before any instruction.
  struct Place {
    BlockId block;
    uint32_t position = 0;
  };

  bool require(bool holds, const char* rule);
  bool exists(Value value) {
    return require(value.index() < function_.values.size(), "no such value");
  }
  void check_frame();
  void check_structure();
  void check_block(BlockId id);
  void define(Value value, Place place);
  void check_instruction(Value value, Place place);
  void check_tables(Value value, Place place);
  void check_assembly(Value value, Place place);
  void check_edges(const Block& block);
  void check_uses();
  void check_use(Value value, Place use, const Dominators& dominators);

  const Module& module_;
  const Function& function_;
  IdVector<Value, Place> places_;
  Place current_;
  std::optional<std::string> fault_;
};

std::optional<std::string> Checker::run() {
  check_frame();
  if (!fault_) check_structure();
  if (!fault_) check_uses();
  return fault_;
}

bool Checker::require(bool holds, const char* rule) {
  if (holds || fault_) return holds;
  fault_ = rule;
  if (current_.position) {
    const Value value = function_[current_.block].instructions[current_.position - 1];
    *fault_ +=
        format(", in the '{}' at position {}", op_names[function_[value].op], current_.position);
  }
  if (current_.block) *fault_ += format(" (block id {})", current_.block.index());
  return false;
}

void Checker::check_frame() {
  require(!function_.blocks.empty(), "there is no entry block");
  for (const ScopeId id : function_.scopes.ids()) {
    const ScopeId parent = function_.scopes[id].parent;
    require(id == ScopeId(0) ? !parent : parent < id, "a scope must come after its parent");
  }
  for (const Slot& slot : function_.slots) {
    require(slot.scope.index() < function_.scopes.size(), "a slot has no scope");
    require(std::has_single_bit(slot.alignment), "a slot's alignment is no power of two");
  }
}

void Checker::check_structure() {
  IdVector<BlockId, bool> is_reached(function_.blocks.size());
  std::vector<BlockId> pending{Function::entry};
  while (!pending.empty()) {
    const BlockId block = pending.back();
    pending.pop_back();
    check_block(block);
    if (fault_) return;
    for (const Edge& edge : function_[block].successors) {
      if (!is_reached[edge.target]) pending.push_back(edge.target);
      is_reached[edge.target] = true;
    }
  }
}

void Checker::check_block(BlockId id) {
  const Block& block = function_[id];
  current_ = {id, 0};
  for (const Value parameter : block.parameters) {
    if (!exists(parameter)) return;
    require(function_[parameter].op == Op::parameter, "an instruction is listed as a parameter");
    require(function_[parameter].type != Type::none, "a parameter has no type");
    define(parameter, current_);
  }
  if (!require(!block.instructions.empty(), "a block is empty")) return;
  for (uint32_t position = 1; position <= block.instructions.size(); ++position) {
    const Value value = block.instructions[position - 1];
    if (!exists(value)) return;
    current_.position = position;
    require(is_terminator(function_[value].op) == (position == block.instructions.size()),
            "a block must have one terminator, at its end");
    check_instruction(value, current_);
  }
  if (!fault_) check_edges(block);
}

void Checker::define(Value value, Place place) {
  require(!places_[value].block, "a value is defined twice");
  places_[value] = place;
}

void Checker::check_instruction(Value value, Place place) {
  const Instruction& instruction = function_[value];
  const Op op = instruction.op;
  if (!require(op > Op::result, "this kind of value cannot be listed in a block")) return;
  define(value, place);
  require((instruction.a || !instruction.b) && (instruction.b || !instruction.c),
          "an operand is skipped");
  const unsigned count = instruction.c ? 3 : instruction.b ? 2 : instruction.a ? 1 : 0;
  const Arity arity = arity_of(op);
  require(count >= arity.least && count <= arity.most, "wrong number of operands");
  if (yields_value(instruction) || op == Op::branch) {
    require(instruction.type != Type::none, "the type is missing");
  }
  if (has_size(op)) require(is_width(instruction.size), "the size must be 1, 2, 4 or 8");
  if (is_atomic(op)) require(instruction.size >= 4, "an atomic operation needs 4 or 8 bytes");
  if (op == Op::load || op == Op::store || op == Op::copy || op == Op::fill) {
    require(is_width(instruction.alignment), "the alignment must be 1, 2, 4 or 8");
  }
  check_tables(value, place);
}

void Checker::check_tables(Value value, Place place) {
  const Instruction& instruction = function_[value];
  const Op op = instruction.op;
  if (op == Op::relocated || op == Op::field_address ||
      (has_address(op) && instruction.relocation())) {
    require(instruction.index < module_.relocations.size(), "no such relocation");
    require(instruction.offset == 0, "a relocation cannot be combined with an offset");
  } else if (op == Op::floating) {
    require(instruction.index < floating_names.words.size(), "no such floating-point operation");
  } else if (op == Op::unsupported) {
    require(instruction.index < function_.messages.size(), "no such message");
  } else if (op == Op::call) {
    if (!require(instruction.index < function_.calls.size(), "no such call")) return;
    const Call& call = function_.call(instruction);
    require(call.scope.index() < function_.scopes.size(), "a call has no scope");
    for (const Argument& argument : call.arguments) {
      require(argument.type != Type::none, "an argument has no type");
    }
  } else if (is_assembly(op)) {
    check_assembly(value, place);
  }
  if (fault_) return;
  for_each_result(function_, instruction, [&](Value result) {
    if (!exists(result)) return;
    require(function_[result].op == Op::result && function_[result].a == value,
            "a result does not name its instruction");
    define(result, place);
  });
}

void Checker::check_assembly(Value value, Place place) {
  if (!require(function_[value].index < function_.assemblies.size(), "no such asm")) return;
  const Assembly& assembly = function_.assembly(function_[value]);
  if (!require(assembly.source != nullptr, "an asm has no template")) return;
  const std::size_t count = assembly.source->operands.size();
  require(assembly.inputs.size() == count && assembly.outputs.size() == count,
          "an asm's inputs and outputs must match its operands");
  const std::size_t edges =
      function_[value].op == Op::assembly_goto ? function_[place.block].successors.size() : 0;
  for (const AssemblyPiece& piece : assembly.source->pieces) {
    require(piece.kind != AssemblyPiece::Kind::operand || piece.index < count, "no such operand");
    require(piece.kind != AssemblyPiece::Kind::label || piece.index + std::size_t{1} < edges,
            "no such label");
  }
}

void Checker::check_edges(const Block& block) {
  const Op op = function_[block.terminator()].op;
  const std::size_t count = block.successors.size();
  const std::size_t expected = op == Op::jump ? 1 : op == Op::branch ? 2 : 0;
  require(op == Op::assembly_goto ? count >= 1 : count == expected, "wrong number of successors");
  for (const Edge& edge : block.successors) {
    if (!require(edge.target.index() < function_.blocks.size(), "no such block")) return;
    require(edge.target != Function::entry, "an edge leads to the entry");
    require(edge.arguments.size() == function_[edge.target].parameters.size(),
            "an edge's arguments do not match its target's parameters");
  }
}

void Checker::check_uses() {
  const ControlFlow flow(function_);
  const Dominators dominators(function_, flow);
  for (const BlockId block : flow.order()) {
    current_ = {block, 0};
    for (const Value value : function_[block].instructions) {
      ++current_.position;
      for_each_operand(function_, function_[value],
                       [&](Value operand) { check_use(operand, current_, dominators); });
    }
    // The outputs of an asm goto may be passed along its edges.
    const Place end{block, current_.position + 1};
    for (const Edge& edge : function_[block].successors) {
      for (const Value argument : edge.arguments) check_use(argument, end, dominators);
    }
  }
}

void Checker::check_use(Value value, Place use, const Dominators& dominators) {
  if (!exists(value)) return;
  const Instruction& definition = function_[value];
  if (definition.op == Op::slot_address) {
    require(definition.index < function_.slots.size(), "no such slot");
  } else if (definition.op == Op::symbol_address) {
    require(definition.index < module_.symbols.size(), "no such symbol");
  } else if (definition.op == Op::constant) {
    require(definition.bits() <= low_bits(width_of(definition.type)), "a constant is too wide");
  }
  if (is_floating(definition.op)) return;
  const Place place = places_[value];
  if (!require(bool{place.block}, "an operand is defined in no reachable block")) return;
  require(yields_value(definition), "an operand has no value");
  require(place.block == use.block ? place.position < use.position
                                   : dominators.dominates(place.block, use.block),
          "an operand's definition does not dominate its use");
}

}  // namespace

std::optional<std::string> find_fault(const Module& module, const Function& function) {
  return Checker(module, function).run();
}

void check(const Module& module, const Function& function) {
  const std::optional<std::string> fault = find_fault(module, function);
  if (!fault) return;
  // A table that is too short would make the printer fail too.
  const bool is_printable = !fault->starts_with("no such") && !fault->starts_with("an asm");
  internal_error(
      format("malformed IR: {}\n{}", *fault, is_printable ? print(module, function) : ""));
}

void check(const Module& module) {
  for (const Symbol& symbol : module.symbols) {
    if (symbol.is_live && symbol.function.body) check(module, *symbol.function.body);
  }
}

}  // namespace osmia::ir
