#include "syntax/check/initializer.h"

#include <algorithm>
#include <utility>

#include "support/fatal.h"
#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "syntax/check/declarations.h"
#include "syntax/check/derived_types.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/literals.h"
#include "syntax/check/size_warnings.h"
#include "syntax/eval/arithmetic.h"
#include "syntax/eval/object_image.h"
#include "types/compatibility.h"

namespace osmia::syntax {
namespace {

constexpr Error<> needs_list{
    "array initializer must be an initializer list or a suitable string literal"};
constexpr Error<> empty_needs_braces{
    "initializer for aggregate with no elements requires explicit braces"};
constexpr Error<TypeName> member_of_non_record{
    "field designator cannot initialize a non-struct, non-union type {}"};
constexpr Error<TypeName> element_of_non_array{
    "array designator cannot initialize non-array type {}"};
constexpr Error<> index_out_of_range{"array designator index exceeds array bounds"};
constexpr Error<> empty_range{"array designator range is empty"};
constexpr Error<> range_with_effects{"a range designator with side effects is not supported"};
constexpr Error<> nested_flexible{
    "initialization of a nested flexible array member is not allowed"};
constexpr Error<std::string, TypeName> inexact{
    "constexpr initializer {} is not exactly representable in type {}"};
constexpr Warning<> overrides{"initializer-overrides",
                              "initializer overrides prior initialization of this subobject"};
constexpr Warning<TypeName> excess_elements{"excess-initializers",
                                            "excess elements in initializer of {}"};
constexpr Warning<> string_too_long{"excess-initializers",
                                    "initializer-string for char array is too long"};
constexpr Warning<Name> missing_member{"missing-field-initializers",
                                       "missing field '{}' initializer"};

constexpr uint64_t max_repeated_elements = uint64_t{1} << 22;

bool is_open_array(const Type* type) { return type->is_array() && !type->is_complete(); }

Slot slot_of(const InitializerElement& element) {
  return {element.offset, element.bit_field, element.type};
}

// Disjoint runs of bits: the end of each, by its beginning.
using Coverage = std::map<uint64_t, uint64_t>;

// Adds a slot, and tells whether any of it was not covered yet.
bool cover(Coverage& runs, const Slot& slot) {
  uint64_t begin = slot.bit_offset;
  uint64_t end = begin + slot.bit_count;
  auto run = runs.upper_bound(begin);
  if (run != runs.begin() && std::prev(run)->second >= begin) {
    if ((--run)->second >= end) return false;
    begin = run->first;
  }
  for (; run != runs.end() && run->first <= end; run = runs.erase(run))
    end = std::max(end, run->second);
  runs.emplace_hint(run, begin, end);
  return true;
}

// The string, if it can initialize an array of this type.
const StringLiteral* suitable_string(const Type* array, const Expr* value) {
  const auto* string = value->as<StringLiteral>();
  if (!string || !array->is_array()) return nullptr;
  const Type* element = array->array()->element();
  const Type* character = string->type->array()->element();
  const bool is_narrow =
      element->is(types::TypeKind::integer) && element->size() == 1 && !element->is_bool();
  return (character->size() == 1 ? is_narrow : are_compatible_unqualified(element, character))
             ? string
             : nullptr;
}

}  // namespace

InitializerBuilder::InitializerBuilder(Context& context, Location at, const Type* type)
    : context_(context), location_(at), type_(type) {
  if (!is_open_array(type) &&
      !require_complete(context, at, type, "cannot initialize an object of")) {
    type_ = context.error_type;
  }
  levels_.reserve(4);
  levels_.push_back({{type_, 0}, false, true});
}

uint64_t InitializerBuilder::part_count(const Level& level) {
  const Type* type = level.object.type;
  if (type->is_error()) return UINT64_MAX;
  if (!level.has_parts) return 1;
  if (type->is_record()) return type->record()->members().size();
  if (type->is_complete()) return type->array()->length();
  return (types::max_type_size - 1) / std::max<uint64_t>(type->array()->element()->size(), 1);
}

// Leaves the aggregates without braces that are full. False if there is no room left.
bool InitializerBuilder::find_next_part(Location at) {
  if (is_abandoned_) return false;
  while (levels_.back().index >= part_count(levels_.back())) {
    Level& level = levels_.back();
    if (level.is_braced) {
      if (level.index++ == part_count(level))
        context_.report(at, excess_elements, level.object.type);
      return false;
    }
    levels_.pop_back();
    advance();
  }
  return true;
}

InitializerBuilder::Object InitializerBuilder::enter_part() {
  const Level& level = levels_.back();
  const Object& whole = level.object;
  if (!level.has_parts) return whole;

  if (const types::ArrayType* array = whole.type->array()) {
    const uint64_t stride = array->element()->size();
    if (!array->is_complete()) {
      if (levels_.size() > 3 || (levels_.size() == 3 && !type_->is_record())) {
        context_.report(location_, nested_flexible);
      }
      open_length_ = std::max(open_length_, level.index + 1);
      extent_ = std::max(extent_, whole.offset + (level.index + 1) * stride);
    }
    return {array->element(), whole.offset + level.index * stride};
  }

  const types::RecordType* record = whole.type->record();
  if (record->is_union) {
    const auto [entry, is_first] = active_members_.try_emplace({whole.offset, record}, level.index);
    if (!is_first && std::exchange(entry->second, level.index) != level.index) clear(whole);
  }
  const types::Member& member = record->members()[level.index];
  if (member.is_bit_field()) return {member.type, whole.offset, &member};
  return {member.type, whole.offset + member.offset()};
}

void InitializerBuilder::push(const Object& object, bool is_braced) {
  levels_.push_back({object, object.type->is_aggregate(), is_braced});
}

void InitializerBuilder::advance() {
  Level& level = levels_.back();
  const types::RecordType* record = level.has_parts ? level.object.type->record() : nullptr;
  level.index = record && record->is_union ? part_count(level) : level.index + 1;
}

void InitializerBuilder::open_brace(Location at) {
  const bool has_room = find_next_part(at);
  const Object object = has_room ? enter_part() : Object{context_.error_type, 0};
  is_designating_ = is_abandoned_ = false;
  if (brace_depth_++ == 0) is_zero_filled_ = true;
  if (has_room) clear(object);
  push(object, true);
}

void InitializerBuilder::close_brace(Location at) {
  while (!levels_.back().is_braced) {
    levels_.pop_back();
    advance();
  }
  warn_about_missing_members(at, levels_.back());
  levels_.pop_back();
  --brace_depth_;
  finish_item();
}

void InitializerBuilder::warn_about_missing_members(Location at, const Level& level) {
  const types::RecordType* record = level.object.type->record();
  if (!record || level.has_designators || level.index == 0 || level.index >= part_count(level) ||
      elements_.empty())
    return;
  const types::Member& missing = record->members()[level.index];
  const Expr* last = elements_.back().value;
  const bool is_zero_idiom = level.index == 1 && last && is_null_pointer_constant(as_written(last));
  if (!is_zero_idiom && missing.name && missing.type->is_complete())
    context_.report(at, missing_member, missing.name);
}

void InitializerBuilder::finish_item() {
  for (; !ranges_.empty() && ranges_.back().brace_depth == brace_depth_; ranges_.pop_back()) {
    repeat(ranges_.back());
  }
  if (levels_.back().index < part_count(levels_.back())) advance();
}

void InitializerBuilder::repeat(const Range& range) {
  if (range.level >= levels_.size()) return;  // its designation was abandoned
  Level& level = levels_[range.level];
  const uint64_t stride = level.object.type->array()->element()->size();
  const std::size_t end = elements_.size();
  const std::size_t count = end - range.first_element;
  if (count &&
      range.repeats > (max_repeated_elements - std::min(end, max_repeated_elements)) / count) {
    throw Fatal(range.location,
                format("range designator makes more than {} elements", max_repeated_elements));
  }
  for (uint64_t step = 1; count && step <= range.repeats; ++step) {
    for (std::size_t i = range.first_element; i < end; ++i) {
      InitializerElement element = elements_[i];
      if (element.value && element.value->has_side_effects && !is_error(element.value)) {
        element.value = elements_[i].value =
            context_.fail(element.value->location, range_with_effects);
      }
      element.offset += step * stride;
      append(element);
    }
  }
  level.index += range.repeats;
  if (!level.object.type->is_complete()) {
    open_length_ = std::max(open_length_, level.index + 1);
    extent_ = std::max(extent_, level.object.offset + (level.index + 1) * stride);
  }
  for (Level& inner : std::span(levels_).subspan(range.level + 1))
    inner.object.offset += range.repeats * stride;
}

void InitializerBuilder::begin_designation() {
  while (!levels_.back().is_braced) levels_.pop_back();
  levels_.back().has_designators = true;
  is_designating_ = true;
  has_designator_ = false;
}

// The object that the next designator selects from; null if there is none.
InitializerBuilder::Level* InitializerBuilder::designated_level() {
  if (!is_abandoned_ && std::exchange(has_designator_, true)) push(enter_part(), false);
  if (levels_.back().object.type->is_error()) abandon_designation();
  return is_abandoned_ ? nullptr : &levels_.back();
}

void InitializerBuilder::abandon_designation() {
  while (!levels_.back().is_braced) levels_.pop_back();
  while (!ranges_.empty() && ranges_.back().brace_depth == brace_depth_) ranges_.pop_back();
  is_abandoned_ = true;
}

void InitializerBuilder::designate_member(Location at, Name name) {
  while (Level* level = designated_level()) {
    const Type* type = level->object.type;
    const types::Member* member =
        type->is_record() ? find_member(context_, *type->record(), name) : nullptr;
    if (!member) {
      type->is_record() ? report_missing_member(context_, at, type, name)
                        : void(context_.report(at, member_of_non_record, type));
      return abandon_designation();
    }
    level->index = type->record()->position_of(*member);
    if (member->name) return;
  }
}

void InitializerBuilder::designate_elements(Location at, UInt128 first, UInt128 last) {
  Level* level = designated_level();
  if (!level) return;
  if (!level->object.type->is_array()) {
    context_.report(at, element_of_non_array, level->object.type);
  } else if (std::max(first, last) >= part_count(*level)) {
    context_.report(at, index_out_of_range);
  } else if (last < first) {
    context_.report(at, empty_range);
  } else {
    level->index = first;
    if (last > first) {
      ranges_.push_back({at, levels_.size() - 1, brace_depth_, elements_.size(),
                         static_cast<uint64_t>(last - first)});
    }
    return;
  }
  abandon_designation();
}

void InitializerBuilder::add(const Expr* value) {
  // As in `char text[] = {"abc"}`.
  Level& top = levels_.back();
  const bool was_designated = std::exchange(is_designating_, false);
  if (!was_designated && top.has_parts && top.is_braced && top.index == 0 &&
      try_string(top.object, value)) {
    top.index = part_count(top);
    return;
  }
  const bool has_room = find_next_part(value->location);
  is_abandoned_ = false;
  if (!has_room) return;

  for (Object object = enter_part(); !try_string(object, value); object = enter_part()) {
    const Type* type = object.type;
    const bool is_same_record = type->is_record() && type->canonical() == value->type->canonical();
    if (!type->is_aggregate() || is_same_record || (is_error(value) && type->is_record())) {
      store(object, value);
      break;
    }
    if (brace_depth_ == 0) {
      initialize_whole(object, value);
      break;
    }
    push(object, false);
    if (part_count(levels_.back()) == 0) {
      context_.report(value->location, empty_needs_braces);
      break;
    }
  }
  finish_item();
}

// An aggregate that is initialized without braces by a value of another type.
void InitializerBuilder::initialize_whole(const Object& object, const Expr* value) {
  if (!object.type->is_array()) return store(object, value);
  // GNU C lets an array be initialized by a compound literal.
  const auto* literal = value->as<CompoundLiteral>();
  if (!literal || !literal->variable->initializer ||
      !are_compatible_unqualified(object.type, value->type)) {
    if (!is_error(value)) context_.report(value->location, needs_list);
    type_ = context_.error_type;
    return;
  }
  const auto elements = literal->variable->initializer->elements;
  elements_.assign(elements.begin(), elements.end());
  open_length_ = value->type->array()->length();
  is_zero_filled_ = true;
}

bool InitializerBuilder::try_string(const Object& object, const Expr* value) {
  const StringLiteral* string = suitable_string(object.type, value);
  if (!string) return false;
  const types::ArrayType& array = *object.type->array();
  uint64_t length = string->type->array()->length();
  if (!array.is_complete()) {
    if (object.offset != 0 &&
        levels_.size() > (levels_.back().object.type == object.type ? 3U : 2U)) {
      context_.report(value->location, nested_flexible);
    }
    open_length_ = length;
    extent_ = std::max(extent_, object.offset + string->type->size());
  } else if (length > array.length()) {
    if (length - 1 > array.length()) context_.report(value->location, string_too_long);
    length = array.length();
  } else if (length < array.length()) {
    is_zero_filled_ = true;
    clear(object);
  }
  const bool is_whole = length == string->type->array()->length();
  append({object.offset, nullptr,
          is_whole ? string->type : context_.types.array_of(array.element(), length), string});
  return true;
}

void InitializerBuilder::store(const Object& object, const Expr* value) {
  const Type* type = context_.types.unqualified(object.type);
  const auto* constant = value->as<IntegerConstant>();
  if (is_exact_ && constant && type->is_integer() &&
      !is_representable(constant->value, value->type, type)) {
    context_.report(value->location, inexact, to_decimal(constant->value, value->type), type);
  }
  if (is_exact_ && type->is_integer() && value->type->is_floating())
    context_.report(value->location, inexact, "of floating type", type);
  warn_about_bit_field_store(context_, object.bit_field, value);
  value = convert_implicitly(context_, value, type, Purpose::initializing);
  if (!type->is_error()) append({object.offset, object.bit_field, type, value});
}

void InitializerBuilder::clear(const Object& object) {
  const InitializerElement marker{object.offset, object.bit_field, object.type, nullptr};
  if (slot_of(marker).bit_offset < end_bit_ && !object.type->is_error()) append(marker);
}

void InitializerBuilder::append(const InitializerElement& element) {
  const Slot slot = slot_of(element);
  if (slot.bit_offset < end_bit_) is_out_of_order_ = true;
  end_bit_ = std::max(end_bit_, slot.bit_offset + slot.bit_count);
  elements_.push_back(element);
}

// Drops the stores that later ones replace, and puts the rest in the order of their offsets.
void InitializerBuilder::resolve_overlaps() {
  Coverage replaced;
  std::vector<InitializerElement> kept;
  std::map<uint64_t, Location> winners;
  for (auto element = elements_.rbegin(); element != elements_.rend(); ++element) {
    const Slot slot = slot_of(*element);
    if (slot.bit_count == 0 || cover(replaced, slot)) {
      kept.push_back(*element);
      if (element->value) winners.emplace(slot.bit_offset, element->value->location);
    } else if (const auto winner = winners.extract(slot.bit_offset); winner && element->value) {
      context_.report(winner.mapped(), overrides);
    }
  }
  std::reverse(kept.begin(), kept.end());
  std::stable_sort(kept.begin(), kept.end(), [](const auto& a, const auto& b) {
    return slot_of(a).bit_offset < slot_of(b).bit_offset;
  });

  // A cleared part needs a store of its own only inside a record or string that stays.
  elements_.clear();
  uint64_t end = 0;
  for (InitializerElement& element : kept) {
    const Slot slot = slot_of(element);
    if (element.value) {
      end = std::max(end, slot.bit_offset + slot.bit_count);
    } else if (slot.bit_offset < end) {
      element = zeroing(element);
    }
    if (element.value) elements_.push_back(element);
  }
}

InitializerElement InitializerBuilder::zeroing(InitializerElement part) {
  if (part.type->is_scalar()) {
    part.value =
        convert(context_, context_.make_integer(location_, context_.int_type, 0), part.type);
    return part;
  }
  if (part.type->size() > ObjectImage::max_size) throw Fatal(location_, "initializer is too large");
  part.value =
      make_text(context_, location_, std::string(part.type->size(), '\0'), context_.char_type);
  part.type = context_.types.array_of(context_.char_type, part.type->size());
  return part;
}

Initializer InitializerBuilder::finish() {
  if (is_out_of_order_) resolve_overlaps();
  return {is_zero_filled_ && (type_->is_aggregate() || elements_.empty()),
          context_.arena.copy(elements_)};
}

const Type* InitializerBuilder::type() {
  if (!is_open_array(type_)) return type_;
  return derive_array(context_, location_, context_.types.element_of(type_),
                      {ArrayLength::Kind::constant, open_length_});
}

const Expr* make_compound_literal(Context& context, Location at, const Type* type,
                                  const Initializer& initializer, uint64_t size) {
  if (type->is_error()) return context.error_at(at);
  auto* variable = context.make_node<Variable>(at);
  variable->type = type;
  variable->has_initializer = variable->is_referenced = variable->is_evaluated = true;
  variable->initializer = context.arena.make<Initializer>(initializer);
  if (context.function) {
    context.function->add_literal(*variable);
    initialize_variable(context, *variable, initializer, size);
  } else if (context.is_evaluated() && !context.is_in_prototype) {
    variable->linkage = Linkage::internal;
    variable->is_defined = true;
    add_static_variable(context, *variable);
    context.definitions.push_back(variable);
    edit_rare(context, *variable).symbol_name =
        context.arena.copy_text(format(".compoundliteral.{}", variable->index));
    initialize_variable(context, *variable, initializer, size);
  }

  auto* literal = context.make<CompoundLiteral>(at, type);
  literal->is_lvalue = true;
  literal->variable = variable;
  for (const InitializerElement& element : initializer.elements)
    context.adopt(*literal, *element.value);
  return literal;
}

}  // namespace osmia::syntax
