// A function's entry and exits, and its objects on the stack.

#include "lower/body.h"

#include <algorithm>
#include <bit>

#include "lower/convention.h"

namespace osmia::lower {

BodyLowering::BodyLowering(const syntax::Function& source, ir::Function& function, Symbols& symbols,
                           ir::RelocationTable& relocations, const Environment& environment)
    : source_(source),
      function_(function),
      symbols_(symbols),
      relocations_(relocations),
      environment_(environment),
      builder_(function),
      chains_(relocations, environment.arena, environment.target.big_endian),
      memory_(builder_, chains_, environment.target.big_endian),
      locals_(source.local_count),
      labels_(source.label_count) {}

void BodyLowering::run() {
  const auto at_start = builder_.at(source_.location);
  const syntax::Block& body = *source_.body;
  receive_parameters();
  add_locals(body);
  lower_statements(body);
  close_scope(body);
  const auto at_end = builder_.at(body.end);
  if (builder_.is_reachable()) {
    if (source_.is_naked || source_.is_noreturn) {
      builder_.terminate({.op = Op::unreachable});
    } else {
      return_from_function(nullptr);
    }
  }
  builder_.finish();
}

void BodyLowering::receive_parameters() {
  constexpr BlockId entry = ir::Function::entry;
  if (is_returned_by_pointer(source_.type->function()->result(), environment_.target)) {
    result_address_ = function_.add_parameter(entry, ir::Type::ptr);
  }
  for (std::size_t index = 0; index < source_.parameters.size(); ++index) {
    const syntax::Variable& variable = *source_.parameters[index];
    const Type* passed = passed_type(source_, index);
    Value shares[2];
    const unsigned count = register_count(passed);
    for (unsigned share = 0; share < count; ++share) {
      shares[share] = function_.add_parameter(entry, share_of(passed, share).type);
    }
    Place& local = locals_[variable.index];
    if (is_passed_by_pointer(passed)) {
      local = Place::object(shares[0], variable.type, passed->alignment());
      continue;
    }
    const auto at_parameter = builder_.at(variable.location);
    local = add_slot(variable.type, variable.alignment(), variable.name);
    if (source_.is_naked) continue;
    const auto at_function = builder_.at(source_.location);
    const Scalar value =
        is_split(passed) ? assemble(passed, {shares, count}, &local) : Scalar{shares[0]};
    if (value.low) memory_.store(local, convert(builder_, value, passed, variable.type));
  }
}

void BodyLowering::open_scope(const syntax::Block& block) {
  if (!block.locals.empty()) lifetime_.scope = function_.scopes.add({lifetime_.scope});
  add_locals(block);
}

void BodyLowering::add_locals(const syntax::Block& block) {
  for (const syntax::Variable* variable : block.locals) {
    const auto at_variable = builder_.at(variable->location);
    locals_[variable->index] = add_slot(variable->type, variable->alignment(), variable->name);
  }
}

// A buffer is aligned for the widest word that it can hold: programs cast pointers to it, and the
// verifier refuses a misaligned access to the stack.
Place BodyLowering::add_slot(const Type* type, uint32_t alignment, Name name) {
  const uint64_t widest_word = std::bit_floor(std::clamp<uint64_t>(type->size(), 1, 8));
  alignment = std::max<uint64_t>(alignment, widest_word);
  const ir::SlotId slot =
      function_.slots.add({type->size(), alignment, lifetime_.scope, name, builder_.location()});
  return Place::object(function_.address_of(slot), type, alignment);
}

// The scope is made when it is first needed. Calls made before that overlap no temporary of it.
Place BodyLowering::add_temporary(const Type* type) {
  if (!lifetime_.is_full_expression) lifetime_ = {function_.scopes.add({lifetime_.scope}), true};
  Place place = add_slot(type, type->alignment(), {});
  place.is_volatile = false;
  place.address_space = 0;
  return place;
}

void BodyLowering::mark(FieldSites::Site site) {
  if (site && builder_.is_reachable()) builder_.append({.op = Op::count, .index = *site});
}

void BodyLowering::run_cleanup(const syntax::Variable& variable) {
  if (!variable.rare->cleanup || !builder_.is_reachable()) return;
  const auto lifetime = nested_lifetime();
  discard(*variable.rare->cleanup);
}

void BodyLowering::return_from_function(const syntax::Return* statement) {
  const Type* type = source_.type->function()->result();
  const Expr* expr = statement ? statement->value : nullptr;
  const auto lifetime = nested_lifetime();
  std::vector<ir::Argument> results;
  if (result_address_) {
    const Place result = Place::object(result_address_, type, type->alignment());
    const Scalar value = expr ? evaluate(*expr, &result) : Scalar{};
    if (value.low) memory_.store(result, value);
  } else if (register_count(type) == 0) {
    if (expr) discard(*expr);
  } else if (!expr) {
    const bool is_main = source_.name.text() == "main" && type->is_integer();
    const Value value = is_main ? builder_.constant(ir::Type::i32, 0) : function_.undefined();
    results.assign(register_count(type), {value, share_of(type, 0).type});
  } else if (is_split(type)) {
    pass(*expr, results);
  } else {
    results.push_back({value_of(*expr).low, register_type(type)});
  }
  if (statement) {
    for (const syntax::Variable* variable : statement->cleanups) run_cleanup(*variable);
  }
  if (!builder_.is_reachable()) return;
  results.resize(2, {{}, ir::Type::none});
  builder_.terminate(
      {.op = Op::return_, .type = results[0].type, .a = results[0].value, .b = results[1].value});
}

}  // namespace osmia::lower
