// Initializes automatic objects. As in clang, a constant initializer is an image in this program's
// layout, while any other stores member by member, with the relocations of an assignment.

#include <algorithm>

#include "lower/body.h"

namespace osmia::lower {
namespace {

using syntax::ExprKind;
using syntax::InitializerElement;
using types::Member;

// Up to this size, or if a quarter of it has values, clang also stores the members that have none.
constexpr uint64_t max_size_stored_whole = 16;

bool is_constant(const Expr& expr) {
  if (const auto* cast = expr.as<syntax::Cast>()) {
    return cast->cast != syntax::CastKind::load && is_constant(*cast->operand);
  }
  if (const auto* address = expr.as<syntax::AddressOf>()) return is_constant(*address->operand);
  if (const auto* reference = expr.as<syntax::VariableRef>()) {
    return reference->variable->storage == syntax::Storage::static_;
  }
  return expr.kind == ExprKind::integer_constant || expr.kind == ExprKind::floating_constant ||
         expr.kind == ExprKind::string_literal || expr.kind == ExprKind::function;
}

// A string has a type of its own, which may be shorter than the array that it sets.
bool is_set_whole(const Type* type, const InitializerElement& element) {
  if (!element.type->is_array()) return type->canonical() == element.type->canonical();
  return type->is_array() && type->array()->element()->is_integer() &&
         type->size() >= element.type->size();
}

// Finds the members that lead from an object to what an element sets, `offset` bytes into it. A
// null step is a subscript. They are listed innermost first.
bool find_steps(const Type* type, uint64_t offset, const InitializerElement& element,
                std::vector<const Member*>& steps) {
  if (offset == 0 && !element.bit_field && is_set_whole(type, element)) return true;
  if (const types::ArrayType* array = type->array()) {
    const uint64_t stride = array->element()->size();
    if (stride == 0 || !find_steps(array->element(), offset % stride, element, steps)) return false;
    steps.push_back(nullptr);
    return true;
  }
  const types::RecordType* record = type->record();
  if (!record) return false;
  const auto members = record->members();
  if (offset == 0 && std::less_equal()(members.data(), element.bit_field) &&
      std::less()(element.bit_field, members.data() + members.size())) {
    steps.push_back(element.bit_field);
    return true;
  }
  const auto ends_before = [&](const Member& member) {
    return !record->is_union &&
           member.offset() + (member.is_bit_field() ? 0 : member.type->size()) <= offset;
  };
  for (auto member = std::partition_point(members.begin(), members.end(), ends_before);
       member != members.end() && member->offset() <= offset; ++member) {
    const uint64_t inner = offset - member->offset();
    if (member->is_bit_field() || inner >= member->type->size()) continue;
    if (!find_steps(member->type, inner, element, steps)) continue;
    steps.push_back(&*member);
    return true;
  }
  return false;
}

}  // namespace

Place BodyLowering::part_to_initialize(const Place& object, const InitializerElement& element,
                                       bool relocates) {
  std::vector<const Member*> steps;
  if (!relocates || !find_steps(object.type, element.offset, element, steps)) {
    Place part = object.part(element.type, static_cast<int64_t>(element.offset));
    part.member = element.bit_field;
    return part;
  }
  Place place = object;
  uint64_t offset = element.offset;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (const Member* member = *step) {
      offset -= member->is_bit_field() ? 0 : member->offset();
      place = member_of(place, *member, is_relocated(*place.type->record()));
    } else {
      const Type* item = place.type->array()->element();
      place =
          memory_.settle(place).part(item, static_cast<int64_t>(offset - offset % item->size()));
      offset %= item->size();
    }
  }
  return place.type->is_scalar() ? place : memory_.settle(place);
}

// The kernel's record may hold these beyond the bytes that this program's has.
void BodyLowering::clear_other_members(const Place& object,
                                       const syntax::Initializer& initializer) {
  const types::RecordType* record = object.type->record();
  if (!record || record->is_union || !is_relocated(*record)) return;
  uint64_t given_bytes = 0;
  for (const InitializerElement& element : initializer.elements) {
    const auto* constant = element.value->as<syntax::IntegerConstant>();
    if (!constant || constant->value != 0) given_bytes += element.type->size();
  }
  if (record->size() > max_size_stored_whole && 4 * given_bytes <= record->size()) return;
  std::vector<bool> is_given(record->members().size());
  for (const InitializerElement& element : initializer.elements) {
    std::vector<const Member*> steps;
    if (!find_steps(record, element.offset, element, steps) || steps.empty()) return;
    is_given[record->position_of(*steps.back())] = true;
  }
  for (const Member& member : record->members()) {
    if (is_given[record->position_of(member)] || !member.type->is_scalar()) continue;
    memory_.store(member_of(object, member, true), integer_constant(builder_, member.type, 0));
  }
}

void BodyLowering::initialize(const Place& object, const syntax::Initializer& initializer) {
  const auto elements = initializer.elements;
  const bool relocates =
      object.type->is_aggregate() &&
      !std::all_of(elements.begin(), elements.end(),
                   [](const InitializerElement& element) { return is_constant(*element.value); });
  if (initializer.is_zero_filled && object.type->size() != 0) {
    memory_.fill(object, builder_.constant(ir::Type::i64, 0),
                 builder_.constant(ir::Type::i64, object.type->size()));
    if (relocates) clear_other_members(object, initializer);
  }
  for (const InitializerElement& element : elements) {
    const Place part = part_to_initialize(object, element, relocates);
    if (element.type->is_array()) {
      const std::string_view bytes = element.value->to<syntax::StringLiteral>().bytes;
      memory_.store_text(part, bytes.substr(0, element.type->size()));
    } else if (const Scalar value = evaluate(*element.value, &part); element.type->is_scalar()) {
      memory_.store(part, value);
    }
  }
}

}  // namespace osmia::lower
