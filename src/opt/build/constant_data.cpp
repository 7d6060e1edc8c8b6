#include "opt/build/constant_data.h"

#include <algorithm>

namespace osmia::opt {
namespace {

using ir::Value;

// The number in `size` bytes, unless they are out of bounds or hold part of an address.
std::optional<uint64_t> read_number(const ir::VariableInfo& variable, int64_t offset, unsigned size,
                                    bool big_endian) {
  if (offset < 0 || static_cast<uint64_t>(offset) + size > variable.size) return std::nullopt;
  const auto start = static_cast<uint64_t>(offset);
  const auto next = std::partition_point(
      variable.addresses.begin(), variable.addresses.end(),
      [&](const ir::StoredAddress& address) { return address.offset + 8 <= start; });
  if (next != variable.addresses.end() && next->offset < start + size) return std::nullopt;

  uint64_t number = 0;
  for (unsigned index = 0; index < size; ++index) {
    const uint64_t position = start + (big_endian ? index : size - 1 - index);
    number = number << 8 | (position < variable.contents.size() ? variable.contents[position] : 0);
  }
  return number;
}

std::optional<uint64_t> read_byte(const Builder& builder, Value pointer, uint64_t index) {
  const auto [base, offset] = facts::displacement_of(builder.function(), pointer);
  const ir::VariableInfo* variable = constant_variable(builder, base);
  return variable ? read_number(*variable, offset + index, 1, false) : std::nullopt;
}

Value fold_comparison(Builder& builder, Value first, Value second, uint64_t limit,
                      bool stops_at_zero) {
  for (uint64_t index = 0; index < limit; ++index) {
    const std::optional<uint64_t> a = read_byte(builder, first, index);
    const std::optional<uint64_t> b = read_byte(builder, second, index);
    if (!a || !b) return {};
    if (*a != *b) return builder.low_half(builder.constant(*a < *b ? -1 : 1));
    if (stops_at_zero && *a == 0) break;
  }
  return builder.constant(0);
}

}  // namespace

const ir::VariableInfo* constant_variable(const Builder& builder, Value address) {
  const ir::Instruction origin = builder[address];
  if (origin.op != ir::Op::symbol_address) return nullptr;
  const Context& context = builder.context();
  return context.summaries[origin.symbol()].is_constant ? &context.module[origin.symbol()].variable
                                                        : nullptr;
}

Value read_constant(Builder& builder, const ir::Instruction& load) {
  const ir::VariableInfo* variable = constant_variable(builder, load.a);
  if (!variable) return {};
  const bool big_endian = builder.target().big_endian;
  if (const auto number = read_number(*variable, load.offset, load.size, big_endian)) {
    return builder.constant(*number);
  }
  const auto stored =
      std::partition_point(variable->addresses.begin(), variable->addresses.end(),
                           [&](const ir::StoredAddress& address) {
                             return static_cast<int64_t>(address.offset) < load.offset;
                           });
  if (load.size != 8 || stored == variable->addresses.end() ||
      static_cast<int64_t>(stored->offset) != load.offset) {
    return {};
  }
  return builder.binary(ir::Op::add, ir::Type::ptr, builder.address_of(stored->target),
                        stored->addend);
}

Value fold_library_call(Builder& builder, ir::LibraryFunction callee,
                        std::span<const ir::Argument> arguments) {
  using enum ir::LibraryFunction;
  if (callee == strlen && arguments.size() == 1) {
    for (uint64_t index = 0;; ++index) {
      const std::optional<uint64_t> byte = read_byte(builder, arguments[0].value, index);
      if (!byte) return {};
      if (*byte == 0) return builder.constant(index);
    }
  }
  if (callee == strcmp && arguments.size() == 2) {
    return fold_comparison(builder, arguments[0].value, arguments[1].value, UINT64_MAX, true);
  }
  if ((callee == strncmp || callee == memcmp) && arguments.size() == 3) {
    if (const auto limit = builder.constant_of(arguments[2].value)) {
      return fold_comparison(builder, arguments[0].value, arguments[1].value, *limit,
                             callee == strncmp);
    }
  }
  return {};
}

}  // namespace osmia::opt
