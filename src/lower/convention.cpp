#include "lower/convention.h"

#include <algorithm>

namespace osmia::lower {
namespace {

bool has_pointer_at(const Type* type, uint64_t offset) {
  if (type->is_pointer()) return offset == 0;
  if (offset >= type->size() || type->size() < 8) return false;
  if (const types::ArrayType* array = type->array()) {
    return has_pointer_at(array->element(), offset % array->element()->size());
  }
  if (!type->is_record()) return false;
  // Only a union's first member of some size is searched, which keeps this linear.
  for (const types::Member& member : type->record()->members()) {
    if (member.offset() > offset || member.offset() + member.type->size() < offset + 8) continue;
    if (member.type->is_aggregate()) return has_pointer_at(member.type, offset - member.offset());
    if (member.type->is_pointer() && member.offset() == offset) return true;
  }
  return false;
}

std::size_t parameter_count(const syntax::Function& function) {
  return function.body ? function.parameters.size()
                       : function.type->function()->parameters().size();
}

}  // namespace

unsigned register_count(const Type* type) {
  if (type->is_void()) return 0;
  return is_passed_by_pointer(type) ? 1 : (type->size() + 7) / 8;
}

Share share_of(const Type* type, unsigned index) {
  if (is_passed_by_pointer(type)) return {0, 8, ir::Type::ptr};
  const uint64_t start = 8 * uint64_t{index};
  const unsigned size = std::min<uint64_t>(type->size() - start, 8);
  return {start, size, has_pointer_at(type, start) ? ir::Type::ptr : integer_type(type->size())};
}

bool is_returned_by_pointer(const Type* result, const target::Target& target) {
  if (register_count(result) == 0 || !is_split(result)) return false;
  return is_passed_by_pointer(result) || !target.has_extended_calls;
}

const Type* passed_type(const syntax::Function& definition, std::size_t index) {
  const auto declared = definition.type->function()->parameters();
  return index < declared.size() ? declared[index] : definition.parameters[index]->type;
}

ir::Signature signature_of(const syntax::Function& function, const Environment& environment) {
  const types::FunctionType& type = *function.type->function();
  types::TypeTable& types = environment.types;
  ir::Signature signature{.result = type.result(), .is_variadic = type.is_variadic()};
  if (is_returned_by_pointer(type.result(), environment.target)) {
    signature.parameters.push_back(
        {environment.names.intern("__result"), types.pointer_to(type.result())});
    signature.result = types.void_type();
  }
  const std::size_t hidden = signature.parameters.size();
  for (std::size_t index = 0; index < parameter_count(function); ++index) {
    const Type* passed = passed_type(function, index);
    const bool is_copy = is_passed_by_pointer(passed);
    // A visible function that takes a copy cannot be called, and keeps its prototype as written.
    const bool shows_pointer = is_copy && function.linkage != syntax::Linkage::external;
    signature.parameters.push_back({
        .name = function.body ? function.parameters[index]->name : Name(),
        .type = shows_pointer ? types.pointer_to(passed) : passed,
        .register_count = static_cast<uint8_t>(register_count(passed)),
        .is_private_copy = is_copy,
    });
  }
  for (const types::DeclTag& tag : function.rare->decl_tags) {
    if (tag.index == types::DeclTag::whole || hidden + tag.index >= signature.parameters.size()) {
      continue;
    }
    signature.parameters[hidden + tag.index].decl_tags.push_back(tag.text);
  }
  return signature;
}

std::optional<std::string> linkage_problem(const syntax::Function& function,
                                           const target::Target& target) {
  if (function.linkage != syntax::Linkage::external) return std::nullopt;
  const Type* result = function.type->function()->result();
  if (!target.has_extended_calls && is_returned_by_pointer(result, target)) {
    return format(
        "'{}' is not static, so it cannot return '{}'; make it static, return the value through a "
        "pointer, or use -mextended-calls if the kernel has them",
        function.name, types::to_string(result));
  }
  for (std::size_t index = 0; index < parameter_count(function); ++index) {
    if (const Type* type = passed_type(function, index); is_passed_by_pointer(type)) {
      return format(
          "'{}' is not static, so it cannot take '{}', of more than 16 bytes, by value; make it "
          "static, or pass a pointer",
          function.name, types::to_string(type));
    }
  }
  return std::nullopt;
}

}  // namespace osmia::lower
