#include "opt/build/builder.h"

#include "opt/build/rewrites.h"
#include "support/fatal.h"

#include <ranges>

namespace osmia::opt {

using ir::Op;
using ir::Type;
using ir::Value;

Builder::Builder(Context& context, ir::Function& function, bool has_kernel_context,
                 std::size_t size_hint)
    : context_(context),
      function_(function),
      knowledge_(function, dominators_),
      provenance_(context.module, function, has_kernel_context),
      path_{function.add_block()} {
  function.values.reserve(size_hint);
  knowledge_.reserve(size_hint);
  numbered_.reserve(size_hint / 2);
}

void Builder::check_growth(std::size_t values, Location location, std::string_view cause) const {
  // The verifier takes a million instructions, and each is about one and a half values.
  constexpr std::size_t max_values = 2'000'000;
  context_.diagnostics.check_budget();
  if (function_.values.size() + values <= max_values) return;
  throw Fatal(location, format("{} makes this function far larger than any program can be", cause));
}

Value Builder::define(const ir::Instruction& instruction, const Range& range, uint64_t true_bits) {
  knowledge_.define(range, true_bits);
  return function_.values.add(instruction);
}

Value Builder::add_entry_parameter(Type type) {
  const Value value = define({.op = Op::parameter, .type = type}, {}, UINT64_MAX);
  function_[ir::Function::entry].parameters.push_back(value);
  return value;
}

Builder::Key Builder::key_of(const ir::Instruction& instruction) {
  const uint32_t kind = static_cast<uint32_t>(instruction.op) | width_of(instruction.type) << 8 |
                        instruction.size << 16 | instruction.flags.is_signed_sum << 23 |
                        static_cast<uint32_t>(instruction.condition) << 24;
  const bool swaps = is_commutative(instruction.op) && instruction.b < instruction.a;
  return {kind, swaps ? instruction.b : instruction.a, swaps ? instruction.a : instruction.b,
          instruction.bits()};
}

Value Builder::add_floating(const ir::Instruction& instruction) {
  Value& value = numbered_[key_of(instruction)].value;
  if (!value) {
    const Range range =
        instruction.op == Op::constant ? Range::exactly(instruction.bits()) : Range();
    value = define(instruction, range, range.bits());
  }
  return value;
}

Value Builder::constant(uint64_t bits) {
  return add_floating({.op = Op::constant,
                       .type = Type::i64,
                       .offset = static_cast<int32_t>(bits),
                       .index = static_cast<uint32_t>(bits >> 32)});
}

Value Builder::undefined() { return add_floating({.op = Op::undefined, .type = Type::i64}); }

Value Builder::address_of(ir::SymbolId symbol) {
  return add_floating({.op = Op::symbol_address, .type = Type::ptr, .index = symbol.index()});
}

Value Builder::add_slot(const ir::Slot& slot, bool is_traceable) {
  const ir::SlotId id = function_.slots.add(slot);
  provenance_.set_traceable(id, is_traceable);
  return define({.op = Op::slot_address, .type = Type::ptr, .index = id.index()}, {}, UINT64_MAX);
}

Value Builder::append(ir::Instruction instruction) {
  instruction.location = location_;
  const Value value = define(instruction, facts::range_of(instruction, {}, {}),
                             facts::true_bits_of(instruction, UINT64_MAX, UINT64_MAX, {}));
  function_[path_.block].instructions.push_back(value);
  return value;
}

Value Builder::add_result(Value instruction, Type type) {
  return define({.op = Op::result, .type = type, .a = instruction}, {}, UINT64_MAX);
}

Value Builder::zero_extend(Value value, unsigned size) {
  if (size == 8) return value;
  return add(
      {.op = Op::zero_extend, .type = Type::i64, .size = static_cast<uint8_t>(size), .a = value});
}

Value Builder::sign_extend(Value value, unsigned size, Type type) {
  return add({.op = Op::sign_extend, .type = type, .size = static_cast<uint8_t>(size), .a = value});
}

Value Builder::add(ir::Instruction instruction) {
  for (Value* operand : {&instruction.a, &instruction.b}) {
    if (*operand && function_[*operand].op == Op::undefined) *operand = constant(0);
  }
  if (const Value pinned = find_pinned(instruction)) return pinned;
  ++rewrite_depth_;
  const Value simpler = rewrite(*this, instruction);
  --rewrite_depth_;
  return simpler ? simpler : number(instruction);
}

Value Builder::find_pinned(const ir::Instruction& instruction) const {
  if (!instruction.a || !knowledge_.is_pinned(instruction.a)) return {};
  const auto known = numbered_.find(key_of(instruction));
  const bool is_usable = known != numbered_.end() && knowledge_.is_pinned(known->second.value) &&
                         dominators_.dominates(known->second.block, path_.block);
  return is_usable ? known->second.value : Value();
}

void Builder::note_checked_pointer(Value value) {
  value = facts::displacement_of(function_, value).base;
  if (function_[value].op != Op::add) return;
  if (const auto form = linear_form(*this, value))
    checked_pointers_.push_back({value, path_.block, *form});
}

Value Builder::from_checked_pointer(Value pointer, Value index) {
  constexpr std::size_t max_searched = 16;
  const auto form = checked_pointers_.empty() ? std::nullopt : linear_form(*this, pointer, index);
  if (!form) return {};
  const auto recent =
      std::span(checked_pointers_).last(std::min(checked_pointers_.size(), max_searched));
  for (const CheckedPointer& checked : std::views::reverse(recent)) {
    if (checked.form.base == form->base && checked.form.terms == form->terms &&
        dominators_.dominates(checked.block, path_.block)) {
      return binary(Op::add, Type::ptr, checked.value, form->constant - checked.form.constant);
    }
  }
  return {};
}

// Whether an operand has been checked since, so that the verifier would know more of a new copy.
bool Builder::is_stale(Value value) const {
  const ir::Instruction& instruction = function_[value];
  const auto is_newer = [&](Value operand) {
    return operand && knowledge_.is_bounded_since(operand, value, path_.block);
  };
  return (is_newer(instruction.a) || is_newer(instruction.b)) && instruction.op != Op::compare &&
         !knowledge_.is_pinned(value) && can_bypass(value);
}

Value Builder::number(ir::Instruction instruction) {
  static constexpr Range unknown;
  const Range known = facts::range_of(instruction, instruction.a ? range(instruction.a) : unknown,
                                      instruction.b ? range(instruction.b) : unknown);
  if (const auto bits = known.constant()) return constant(*bits);
  const uint64_t bits =
      facts::true_bits_of(instruction, instruction.a ? true_bits(instruction.a) : 0,
                          instruction.b ? true_bits(instruction.b) : 0,
                          instruction.b ? constant_of(instruction.b) : std::nullopt);
  if (bits == 0) return constant(0);
  // The mark is kept only where it may be needed, since it keeps equal sums apart.
  instruction.flags.is_signed_sum &=
      !context_.options.signed_sums_wrap && instruction.op == Op::add &&
      constant_of(instruction.b) &&
      known.interval(instruction.type) == unknown.interval(instruction.type);

  Numbered& entry = numbered_[key_of(instruction)];
  if (entry.value && dominators_.dominates(entry.block, path_.block) && !is_stale(entry.value)) {
    return entry.value;
  }
  entry = {define(instruction, known, bits), path_.block};
  function_[entry.value].location = location_;
  function_[path_.block].instructions.push_back(entry.value);
  return entry.value;
}

Value Builder::refresh(Value value) {
  const ir::Instruction& instruction = function_[value];
  if (is_floating(instruction.op) || knowledge_.is_pinned(value)) return value;
  if (const auto bits = range(value).constant()) return constant(*bits);
  if (instruction.op == Op::compare) {
    const Comparison test{instruction.condition, instruction.type, instruction.a, instruction.b};
    if (const auto outcome = knowledge_.decide(test, path_.block)) return constant(*outcome);
  }
  const bool is_renewable = facts::extends_low_half(instruction) || instruction.flags.is_signed_sum;
  return is_renewable && is_stale(value) ? add(instruction) : value;
}

bool Builder::hides_bound(Value value) const {
  const ir::Instruction& sum = function_[value];
  if (!sum.flags.is_signed_sum || !can_bypass(value)) return false;
  const facts::Interval all = Range().interval(sum.type);
  return range(value).interval(sum.type) == all && range(sum.a).interval(sum.type) != all;
}

Value Builder::low_half(Value value) {
  const auto low_constant = [&](uint64_t bits) {
    // Each is the form that one instruction loads.
    return constant(target().has_alu32() ? bits : osmia::sign_extend(bits, 32));
  };
  if (const auto bits = constant_of(value)) {
    const bool is_ready = target().has_alu32() ? *bits <= UINT32_MAX : fits_signed(*bits, 32);
    return is_ready ? value : low_constant(*bits & UINT32_MAX);
  }
  while (facts::extends_low_half(function_[value]) && can_bypass(value)) value = function_[value].a;
  if (knowledge_.is_pinned(value)) return value;
  for (Value next; (next = knowledge_.carrier(value, path_.block)) != value;) value = next;
  const std::optional<uint64_t> bits = range(value).constant(Type::i32);
  return bits ? low_constant(*bits) : value;
}

Value Builder::low_half_with_bounds(Value value) {
  value = low_half(value);
  const Range& known = range(value);
  const facts::Interval low = known.interval(Type::i32);
  const bool has_bounds = low.min >= 0 && low.max < INT32_MAX;
  const bool gains = has_bounds || (target().has_alu32() && !can_bypass(value));
  return gains && !known.has_zero_upper_half() ? zero_extend(value, 4) : value;
}

}  // namespace osmia::opt
