#include "opt/build/linear_form.h"

#include <algorithm>

#include "opt/build/builder.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr int64_t max_scale = 1 << 16;

bool add_term(const Builder& builder, LinearForm& form, Value value, int64_t scale,
              unsigned depth) {
  const ir::Instruction part = builder[value];
  if (part.op == Op::constant && fits_signed(part.bits(), 32)) {
    form.constant += scale * static_cast<int64_t>(part.bits());
    return true;
  }
  // 32-bit arithmetic is that of whole numbers while its operands are small.
  const auto is_exact = [&](Value operand) {
    return part.type == Type::i64 || builder.true_bits(operand) < 1 << 14;
  };
  if (depth > 0 && is_binary(part.op) && part.type != Type::ptr && is_exact(part.a) &&
      is_exact(part.b)) {
    if (part.op == Op::add) {
      return add_term(builder, form, part.a, scale, depth - 1) &&
             add_term(builder, form, part.b, scale, depth - 1);
    }
    const uint64_t amount = builder.constant_of(part.b).value_or(0);
    const int64_t factor = part.op == Op::mul && amount < max_scale ? static_cast<int64_t>(amount)
                           : part.op == Op::shift_left && amount > 0 && amount < 16
                               ? int64_t{1} << amount
                               : 0;
    if (factor > 0 && scale * factor <= max_scale)
      return add_term(builder, form, part.a, scale * factor, depth - 1);
  }
  if (form.terms.size() == form.terms.capacity()) return false;
  form.terms.push_back({value, scale});
  return true;
}

}  // namespace

std::optional<LinearForm> linear_form(const Builder& builder, Value pointer, Value index) {
  constexpr unsigned max_depth = 4;
  LinearForm form{pointer};
  if (index && !add_term(builder, form, index, 1, max_depth)) return std::nullopt;
  for (unsigned step = 0; step < max_depth; ++step) {
    const ir::Instruction sum = builder[form.base];
    if (sum.op != Op::add || sum.type != Type::ptr) break;
    if (!add_term(builder, form, sum.b, 1, max_depth)) return std::nullopt;
    form.base = sum.a;
  }
  std::stable_sort(form.terms.begin(), form.terms.end());
  return form;
}

}  // namespace osmia::opt
