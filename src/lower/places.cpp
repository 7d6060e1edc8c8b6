// Finds the object that an expression designates, and decides which steps to it are relocated.

#include <optional>

#include "lower/body.h"

namespace osmia::lower {
namespace {

using syntax::CastKind;
using syntax::ExprKind;

const Expr* operand_of(const Expr& expr, CastKind kind) {
  const auto* cast = expr.as<syntax::Cast>();
  return cast && cast->cast == kind ? cast->operand : nullptr;
}

std::optional<int64_t> constant_index(const Expr& index) {
  const auto* constant = index.as<syntax::IntegerConstant>();
  return constant ? std::optional(static_cast<int64_t>(constant->value)) : std::nullopt;
}

// As in clang, `p[2]` is relocated where `p` is a variable or a member.
bool is_named_pointer(const Expr& pointer) {
  const Expr* source = operand_of(pointer, CastKind::load);
  return source && (source->kind == ExprKind::variable || source->kind == ExprKind::member);
}

}  // namespace

// An expression that is no lvalue has a record or array type, and is given a place.
Place BodyLowering::place_of(const Expr& expr, bool is_needed_as_root) {
  const auto at_expression = builder_.at(expr.location);
  switch (expr.kind) {
    case ExprKind::variable:
      return place_of(*expr.to<syntax::VariableRef>().variable, expr.location);
    case ExprKind::compound_literal: {
      const syntax::Variable& variable = *expr.to<syntax::CompoundLiteral>().variable;
      const Place place = place_of(variable, expr.location);
      if (variable.initializer) initialize(place, *variable.initializer);
      return place;
    }
    case ExprKind::string_literal: {
      const ir::SymbolId symbol = symbols_.literal(expr.to<syntax::StringLiteral>());
      return Place::object(function_.address_of(symbol), expr.type, expr.type->alignment());
    }
    case ExprKind::dereference:
      return pointee_of(*expr.to<syntax::Dereference>().pointer, is_needed_as_root);
    case ExprKind::subscript:
      return subscript_place(expr.to<syntax::Subscript>(), is_needed_as_root);
    case ExprKind::member: return member_place(expr.to<syntax::MemberAccess>(), is_needed_as_root);
    default: return record_value(expr);
  }
}

Place BodyLowering::place_of(const syntax::Variable& variable, Location at) {
  if (variable.storage != syntax::Storage::static_) return locals_[variable.index];
  const Value address = function_.address_of(symbols_.referenced(variable, at));
  return Place::object(address, variable.type, variable.alignment());
}

Place BodyLowering::record_value(const Expr& expr) {
  if (const auto* cast = expr.as<syntax::Cast>()) {
    const Place source = memory_.settle(place_of(*cast->operand)).part(expr.type, 0);
    if (field_sites_) mark(field_sites_->evaluated(expr));
    return source;
  }
  if (const auto* assignment = expr.as<syntax::Assign>()) {
    const Place source = place_of(*assignment->value);
    const Place target = memory_.settle(place_of(*assignment->target));
    if (target.is_atomic()) builder_.unsupported("BPF has no atomic operations on records");
    memory_.copy(target, source);
    if (field_sites_) mark(field_sites_->evaluated(expr));
    return target;
  }
  const Place temporary = add_temporary(expr.type);
  const Scalar value = evaluate(expr, &temporary);
  if (value.low) memory_.store(temporary, value);
  return temporary;
}

bool BodyLowering::is_relocated(const types::RecordType& record) const {
  return environment_.options.has_btf &&
         (record.preserves_access_index || relocating_ != Relocating::marked);
}

Place BodyLowering::member_place(const syntax::MemberAccess& access, bool is_needed_as_root) {
  const bool is_wanted = is_needed_as_root || is_relocated(*access.base->type->record());
  Place base = place_of(*access.base, is_wanted && !can_be_root(access.base->type));
  base.type = access.base->type;
  return member_of(base, *access.member, is_wanted);
}

// A relocation `is_wanted` for this step.
Place BodyLowering::member_of(Place base, const types::Member& member, bool is_wanted) {
  const types::RecordType& record = *base.type->record();
  base.has_static_offset |= record.preserves_static_offset && relocating_ != Relocating::question;
  // A record that no named one encloses cannot be found in the kernel, and keeps its own layout.
  const bool relocates =
      is_wanted && !base.has_static_offset && (base.chain || can_be_root(base.type));
  if (!relocates) base = memory_.settle(base);
  const auto distance = static_cast<int64_t>(member.is_bit_field() ? 0 : member.offset());
  Place place = relocates ? chains_.member(base, member) : base.part(member.type, distance);
  // The member may move to a less aligned offset, and the verifier checks that on the stack.
  if (relocates && function_[base.base].op == Op::slot_address) {
    place.alignment = std::min(place.alignment, member.alignment());
  }
  place.member = &member;
  place.record = &record;
  place.in_bounds = base.in_bounds || base.offset == 0;
  place.is_declared = true;
  return place;
}

Place BodyLowering::subscript_place(const syntax::Subscript& subscript, bool is_needed_as_root) {
  const Type* element = subscript.type;
  const std::optional<int64_t> index = constant_index(*subscript.index);
  const Expr* array = operand_of(*subscript.pointer, CastKind::decay);
  Place first = array ? place_of(*array, is_needed_as_root) : pointee_of(*subscript.pointer);
  const uint64_t length = array ? array->type->array()->length() : 0;
  if (array && first.chain) {
    const bool is_question = relocating_ == Relocating::question;
    if (index && (is_valid_step(first, *index) || (is_question && *index >= 0))) {
      return chains_.element(first, element, *index);
    }
    // The chain goes on through the first element, and the stride is this program's.
    if (is_needed_as_root) {
      return indexed(chains_.element(first, element, 0), *subscript.index, length);
    }
  }
  const bool starts_chain =
      !first.chain && index && *index > 0 && *index <= INT32_MAX && can_be_root(element) &&
      is_relocated(*element->record()) && !element->record()->preserves_static_offset &&
      !first.has_static_offset &&
      (relocating_ != Relocating::marked || is_named_pointer(*subscript.pointer));
  first = memory_.settle(first).part(element, 0);
  return starts_chain ? chains_.start(first, *index) : indexed(first, *subscript.index, length);
}

// A variable index is added to the base, so that the constant offset stays in the access.
Place BodyLowering::indexed(Place first, const Expr& index, uint64_t length) {
  const uint64_t stride = first.type->size();
  if (const std::optional<int64_t> constant = constant_index(index)) {
    const auto position = static_cast<uint64_t>(*constant);
    first.in_bounds &= position < length;
    return first.part(first.type, static_cast<int64_t>(position * stride));
  }
  const Value count = value_of(index).low;
  const Value bytes = stride == 1 ? count : builder_.binary(Op::mul, ir::Type::i64, count, stride);
  first.base = builder_.binary(Op::add, ir::Type::ptr, first.base, bytes);
  first.alignment = alignment_at(first.alignment, stride);
  first.in_bounds = false;
  return first;
}

// Looks through `&`, decay and casts, which keeps offsets and alignments known.
Place BodyLowering::pointee_of(const Expr& pointer, bool is_needed_as_root) {
  const Type* type = pointer.type->pointee();
  if (const auto* address = pointer.as<syntax::AddressOf>(); address && !type->is_function()) {
    return place_of(*address->operand, is_needed_as_root);
  }
  if (const Expr* array = operand_of(pointer, CastKind::decay)) {
    const Place whole = place_of(*array, is_needed_as_root);
    if (whole.chain && is_needed_as_root) return chains_.element(whole, type, 0);
    return memory_.settle(whole).part(type, 0);
  }
  const Expr* operand = operand_of(pointer, CastKind::convert);
  if (!operand || !operand->type->is_pointer() ||
      address_space_of(operand->type->pointee()) != address_space_of(type)) {
    return Place::at(value_of(pointer).low, type);
  }
  const Place original = memory_.settle(pointee_of(*operand));
  Place place = Place::at(original.base, type);
  place.offset = original.offset;
  place.is_declared = original.is_declared;
  if (original.is_declared || !pointer.to<syntax::Cast>().is_explicit) {
    place.alignment = original.alignment;
  }
  return place;
}

Value BodyLowering::address_of(const Expr& expr) {
  if (const auto* function = expr.as<syntax::FunctionRef>()) {
    return function_.address_of(symbols_.referenced(*function->function));
  }
  return memory_.address_of(place_of(expr));
}

}  // namespace osmia::lower
