#include "syntax/builtins/builtins.h"

#include <algorithm>

#include "support/name_table.h"
#include "support/text.h"
#include "syntax/builtins/table.h"
#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "syntax/check/declarations.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/operators.h"
#include "syntax/check/size_warnings.h"

namespace osmia::syntax {
namespace {

constexpr Error<TypeName> not_integer{"operand of this builtin must be an integer ({} invalid)"};
constexpr Error<TypeName> bad_overflow_result{
    "result argument to overflow builtin must be a pointer to a non-const integer ({} invalid)"};

Name library_name(const Invocation& call) {
  std::string_view name = call.info.name;
  consume_prefix(name, "__builtin_");
  return call.context.names.intern(name);
}

std::string_view parameter_letters(const BuiltinInfo& info) {
  return info.signature.substr(1, info.signature.find('.') - 1);
}

// Checks a pointer against its parameter, but keeps its own type.
const Expr* pointer_argument(const Invocation& call, std::size_t index) {
  const Expr* value = value_of(call.context, call.arguments[index]);
  if (!value->type->is_pointer()) return call.argument(index);
  if (!call.is_checked && !value->type->pointee()->qualifiers().address_space) call.argument(index);
  return value;
}

const Expr* make_memory_builtin(const Invocation& call, const Function* library_function) {
  const Expr* operands[3] = {};
  const std::string_view letters = parameter_letters(call.info);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    operands[i] =
        letters[i] == 'i' || letters[i] == 'z' ? call.argument(i) : pointer_argument(call, i);
    if (is_error(operands[i])) return operands[i];
  }
  const auto builtin = static_cast<Builtin>(call.info.variant);
  BuiltinCall* node =
      call.make_node(builtin, call.result_type(), {operands[0], operands[1], operands[2]});
  node->library_function = library_function;
  if (!call.is_checked && letters.ends_with('z')) warn_about_byte_count(call.context, *node);
  if (builtin > Builtin::memset) return call.context.fold(node);
  node->has_side_effects = true;
  return node;
}

// Whether a declaration is close enough to the library's for its calls to mean the same.
bool has_library_type(Context& context, const Function& function, const BuiltinInfo& info) {
  const auto is_like = [&](const Type* type, char letter) {
    const Type* expected = type_of_letter(context, letter);
    return expected->is_pointer() ? type->is_pointer()
                                  : type->is_integer() && type->size() == expected->size();
  };
  const types::FunctionType& type = *function.type->function();
  const std::string_view letters = parameter_letters(info);
  return is_like(type.result(), info.signature[0]) && type.has_prototype() && !type.is_variadic() &&
         std::equal(type.parameters().begin(), type.parameters().end(), letters.begin(),
                    letters.end(), is_like);
}

}  // namespace

const Expr* Invocation::argument(std::size_t index) const {
  const char letter = info.signature[std::min(index + 1, info.signature.size() - 1)];
  if (letter == '?' || letter == '.') return value_of(context, arguments[index]);
  return convert_implicitly(context, arguments[index], type_of_letter(context, letter),
                            Purpose::passing);
}

const Type* Invocation::result_type() const { return type_of_letter(context, info.signature[0]); }

BuiltinCall* Invocation::make_node(Builtin builtin, const Type* type,
                                   std::initializer_list<const Expr*> operands) const {
  auto* node = context.make<BuiltinCall>(location, type, operands);
  node->builtin = builtin;
  node->arguments = context.arena.copy(
      std::span(operands.begin(), std::find(operands.begin(), operands.end(), nullptr)));
  return node;
}

const Expr* Invocation::call_builtin(std::string_view name,
                                     std::initializer_list<const Expr*> operands) const {
  return make_builtin_call(context, location, context.names.intern(name), operands, location);
}

const Expr* make_unsupported(Context& context, Location at, const Type* type,
                             std::string_view message) {
  auto* node = context.make<Unsupported>(at, type);
  node->has_side_effects = true;
  node->message = context.arena.copy_text(message);
  return node;
}

bool has_unevaluated_arguments(Name name) {
  const BuiltinChecker check = find_builtin(name)->check;
  return check == check_classify_type || check == check_object_size || check == check_assume ||
         check == check_preserve_type_info || check == check_preserve_enum_value ||
         check == check_btf_type_id;
}

const Expr* make_builtin_call(Context& context, Location at, Name name, Arguments arguments,
                              Location end) {
  const BuiltinInfo& info = *find_builtin(name);
  const std::size_t count = parameter_letters(info).size();
  if (!require_argument_count(context, arguments, count,
                              info.signature.ends_with('.') ? SIZE_MAX : count, end) ||
      std::any_of(arguments.begin(), arguments.end(), is_error)) {
    return context.error_at(at);
  }
  return info.check({context, at, info, arguments});
}

const Expr* make_library_builtin(Context& context, Location at, const Function& function,
                                 Arguments arguments) {
  const BuiltinInfo* info = find_builtin(function.name);
  if (!info || !info->is_library || info->check == check_library_call ||
      !context.language.builtins || function.linkage != Linkage::external || function.is_defined ||
      !function.rare->symbol_name.empty() || !function.rare->section.empty() ||
      (context.function && context.function->function().avoids_builtins) ||
      !has_library_type(context, function, *info) ||
      arguments.size() != parameter_letters(*info).size()) {
    return nullptr;
  }
  // Undo the conversions to `void *`, which hide the alignment.
  std::vector<const Expr*> written(arguments.begin(), arguments.end());
  for (const Expr*& argument : written) {
    const auto* cast = argument->as<Cast>();
    if (cast && cast->cast == CastKind::convert && !cast->is_explicit &&
        cast->operand->type->is_pointer() && cast->type->is_pointer() &&
        cast->type->pointee()->is_void() && cast->operand->type->pointee()->qualifiers().empty()) {
      argument = cast->operand;
    }
  }
  const Invocation call{context, at, *info, written, true};
  const Expr* result =
      info->check == check_memory ? make_memory_builtin(call, &function) : info->check(call);
  return result ? convert(context, result, function.type->function()->result()) : nullptr;
}

bool is_noreturn_library_function(const Function& function) {
  const BuiltinInfo* info = find_builtin(function.name);
  return info && info->signature.starts_with('n') && function.linkage == Linkage::external;
}

const Type* library_function_type(Context& context, Name name) {
  const BuiltinInfo* info = find_builtin(name);
  if (!info || !info->is_library || !(context.language.builtins || is_builtin(name)))
    return nullptr;
  std::vector<const Type*> parameters;
  for (const char letter : parameter_letters(*info))
    parameters.push_back(type_of_letter(context, letter));
  return context.types.function(
      type_of_letter(context, info->signature[0]), parameters,
      {.is_variadic = info->signature.ends_with('.'), .is_noreturn = info->signature[0] == 'n'});
}

const Expr* check_plain(const Invocation& call) {
  const Expr* first = call.arguments.empty() ? nullptr : call.argument(0);
  const Expr* second = call.arguments.size() < 2 ? nullptr : call.argument(1);
  if ((first && is_error(first)) || (second && is_error(second)))
    return call.context.error_at(call.location);
  BuiltinCall* node =
      call.make_node(static_cast<Builtin>(call.info.variant), call.result_type(), {first, second});
  if (!first) node->has_side_effects = true;
  return first && first->as<IntegerConstant>() ? call.context.fold(node) : node;
}

const Expr* check_overflow(const Invocation& call) {
  Context& context = call.context;
  const Expr* a = call.argument(0);
  const Expr* b = call.argument(1);
  const Expr* result = call.argument(2);
  for (const Expr* operand : {a, b}) {
    if (is_error(operand)) return operand;
    if (!operand->type->is_integer())
      return context.fail(operand->location, not_integer, operand->type);
  }
  if (call.info.signature[1] != '?') {
    result = convert_implicitly(
        context, result, context.types.pointer_to(type_of_letter(context, call.info.signature[1])),
        Purpose::passing);
  }
  const Type* type = result->type;
  if (!type->is_pointer() || !type->pointee()->integer() ||
      type->pointee()->qualifiers().is_const) {
    return is_error(result) ? result : context.fail(result->location, bad_overflow_result, type);
  }
  BuiltinCall* node =
      call.make_node(static_cast<Builtin>(call.info.variant), context.bool_type, {a, b, result});
  node->has_side_effects = true;
  return node;
}

const Expr* check_memory(const Invocation& call) {
  Declaration* declared =
      call.info.is_library ? find_linked(call.context, library_name(call)) : nullptr;
  const Function* function = declared ? declared->as<Function>() : nullptr;
  const bool is_usable = function && function->linkage == Linkage::external &&
                         has_library_type(call.context, *function, call.info) &&
                         !(call.context.function && function == &call.context.function->function());
  return make_memory_builtin(call, is_usable ? function : nullptr);
}

const Expr* check_library_call(const Invocation& call) {
  Context& context = call.context;
  const Type* type = library_function_type(context, context.names.intern(call.info.name));
  Function* function = declare_implicitly(context, call.location, library_name(call), type);
  return make_call(context, call.location, make_reference(context, call.location, *function),
                   call.arguments, call.location);
}

const Expr* check_expect(const Invocation& call) {
  const Expr* value = call.argument(0);
  const Expr* expected = call.argument(1);
  if (is_error(value) || is_error(expected)) return call.context.error_at(call.location);
  const Expr* node = call.make_node(Builtin::expect, call.result_type(), {value, expected});
  return value->as<IntegerConstant>() ? call.context.fold(node) : node;
}

// Gives its first argument, after evaluating the others.
const Expr* check_hint(const Invocation& call) {
  const Expr* result =
      explicit_cast(call.context, call.location, call.result_type(), call.argument(0));
  for (std::size_t i = 1; i < call.arguments.size(); ++i)
    result = make_sequence(call.context, call.argument(i), result);
  return result;
}

// The verifier would not share the assumption, so nothing may rest on it.
const Expr* check_assume(const Invocation& call) {
  Context& context = call.context;
  condition(context, call.arguments[0]);
  return convert(context, context.make_integer(call.location, context.int_type, 0),
                 context.void_type);
}

const Expr* check_identity(const Invocation& call) {
  const Expr* value = call.argument(0);
  return explicit_cast(call.context, call.location, value->type, value);
}

const Expr* check_address_of(const Invocation& call) {
  return make_address_of(call.context, call.location, call.arguments[0]);
}

// BPF has no say over caches, so these are plain accesses.
const Expr* check_nontemporal(const Invocation& call) {
  Context& context = call.context;
  const Expr* object = make_dereference(context, call.location, call.arguments.back());
  if (call.arguments.size() == 1) return value_of(context, object);
  return convert(context, make_assignment(context, call.location, object, call.arguments[0]),
                 context.void_type);
}

// The two texts are for a debugger.
const Expr* check_verbose_trap(const Invocation& call) {
  call.argument(0);
  call.argument(1);
  return call.call_builtin("__builtin_trap", {});
}

const Expr* check_unsupported(const Invocation& call) {
  mark_address_taken(call.arguments[0]);  // va_start and va_copy set it
  return make_unsupported(call.context, call.location, call.result_type(),
                          format("'{}' is not supported in BPF programs", call.info.name));
}

}  // namespace osmia::syntax
