#pragma once

// What the printer, the parser and the checker agree on.

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "ir/module.h"

namespace osmia::ir {

// The words for the enumerators of `Enum`, in their order.
template <class Enum, std::size_t count>
struct Spellings {
  std::array<std::string_view, count> words;

  std::string_view operator[](Enum value) const {
    const auto index = static_cast<std::size_t>(value);
    return index < count ? words[index] : "?";
  }
  std::optional<Enum> find(std::string_view word) const {
    for (std::size_t index = 0; index < count; ++index) {
      if (words[index] == word) return static_cast<Enum>(index);
    }
    return std::nullopt;
  }
};

template <class Enum, class... Words>
constexpr auto spell(Words... words) {
  return Spellings<Enum, sizeof...(Words)>{{words...}};
}

inline constexpr auto op_names =
    spell<Op>("constant", "undefined", "slot_address", "symbol_address", "parameter", "result",
              "add", "sub", "mul", "unsigned_divide", "unsigned_remainder", "signed_divide",
              "signed_remainder", "bit_and", "bit_or", "bit_xor", "shift_left", "shift_right",
              "signed_shift_right", "negate", "zero_extend", "sign_extend", "byte_swap", "compare",
              "cast_address_space", "is_constant", "floating", "relocated", "field_address", "load",
              "store", "atomic_add", "atomic_and", "atomic_or", "atomic_xor", "atomic_exchange",
              "atomic_compare_exchange", "copy", "fill", "packet_load", "call", "assembly",
              "unsupported", "count", "jump", "branch", "assembly_goto", "return", "unreachable");
static_assert(op_names.words.size() == static_cast<std::size_t>(Op::unreachable) + 1);

inline constexpr auto type_names = spell<Type>("none", "i32", "i64", "ptr");
inline constexpr auto condition_names = spell<Condition>(
    "equal", "not_equal", "less", "greater_equal", "greater", "less_equal", "signed_less",
    "signed_greater_equal", "signed_greater", "signed_less_equal", "any_bits", "no_bits");
inline constexpr auto floating_names =
    spell<FloatingOp>("add", "sub", "mul", "divide", "equal", "less", "less_equal", "from_signed",
                      "from_unsigned", "to_signed", "to_unsigned", "resize");
inline constexpr auto relocation_names = spell<types::CoreKind>(
    "field_offset", "field_size", "field_exists", "field_signed", "field_left_shift",
    "field_right_shift", "type_id_local", "type_id_target", "type_exists", "type_size",
    "enum_value_exists", "enum_value", "type_matches");
inline constexpr auto operand_names = spell<AssemblyOperand::Kind>(
    "register64", "register32", "immediate", "register_or_immediate", "memory");

// An empty word stands for a default, which is not written.
inline constexpr auto unrolling_names =
    spell<Unrolling::Kind>("", "unroll_never", "unroll_fully", "unroll_by");
inline constexpr auto linkage_names = spell<Linkage>("internal", "", "weak");
inline constexpr auto visibility_names = spell<Visibility>("", "hidden", "protected");
inline constexpr auto inlining_names = spell<Inlining>("", "inline", "always_inline", "noinline");
inline constexpr auto library_names =
    spell<LibraryFunction>("", "is_strlen", "is_strcmp", "is_strncmp", "is_memcmp");

// Replaces each flag by `visit(word, flag)`.
template <class Visit>
void update_flags(Flags& flags, Visit visit) {
  flags.is_volatile = visit("volatile", flags.is_volatile);
  flags.in_bounds = visit("in_bounds", flags.in_bounds);
  flags.is_ordered = visit("ordered", flags.is_ordered);
  flags.is_relaxed = visit("relaxed", flags.is_relaxed);
  flags.may_overlap = visit("may_overlap", flags.may_overlap);
  flags.no_merge = visit("no_merge", flags.no_merge);
  flags.allows_immediate = visit("allows_immediate", flags.allows_immediate);
  flags.is_signed_sum = visit("signed", flags.is_signed_sum);
}

// Calls `visit(word, flag)` with a reference to each flag of a symbol.
template <class AnySymbol, class Visit>
void for_each_flag(AnySymbol& symbol, Visit visit) {
  visit("used", symbol.is_used);
  visit("naked", symbol.function.is_naked);
  visit("fastcall", symbol.function.is_fastcall);
  visit("flatten", symbol.function.is_flattened);
  visit("inline_only", symbol.function.is_inline_only);
  visit("const", symbol.variable.is_const);
  visit("volatile", symbol.variable.is_volatile);
  visit("string", symbol.variable.is_string_literal);
}

// It works on memory at a + offset.
constexpr bool has_address(Op op) { return op >= Op::load && op <= Op::atomic_compare_exchange; }
constexpr bool has_condition(Op op) { return op == Op::compare || op == Op::branch; }

constexpr bool yields_value(const Instruction& instruction) {
  const Op op = instruction.op;
  if (op == Op::call || op == Op::unsupported) return instruction.type != Type::none;
  return op != Op::store && op != Op::copy && op != Op::fill && op != Op::assembly &&
         op != Op::count && !is_terminator(op);
}

// The type of a constant operand that is written without one.
constexpr Type implied_type(Type user) { return user == Type::i32 ? Type::i32 : Type::i64; }

}  // namespace osmia::ir
