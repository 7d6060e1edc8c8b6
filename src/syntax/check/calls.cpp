#include "syntax/check/calls.h"

#include <algorithm>

#include "syntax/builtins/builtins.h"
#include "syntax/check/access.h"
#include "syntax/check/conversions.h"
#include "syntax/check/declarations.h"
#include "syntax/check/format_strings.h"
#include "syntax/check/function_builder.h"
#include "syntax/check/overloads.h"
#include "syntax/check/spelling.h"

namespace osmia::syntax {
namespace {

constexpr Error<TypeName> not_callable{
    "called object type {} is not a function or function pointer"};
constexpr Error<std::string_view, std::size_t, std::size_t> too_few{
    "too few arguments to function call, expected {}{}, have {}"};
constexpr Error<std::string_view, std::size_t, std::size_t> too_many{
    "too many arguments to function call, expected {}{}, have {}"};
constexpr Error<Name> unknown_builtin{"use of unknown or unsupported builtin '{}'"};
constexpr Warning<Name, std::string> implicit_declaration{"implicit-function-declaration",
                                                          "call to undeclared function '{}'{}"};

// What `f`, `&f` and `*f` name.
const Expr* callee_name(const Expr* callee) {
  for (;;) {
    callee = as_written(callee);
    if (const auto* dereference = callee->as<Dereference>();
        dereference && callee->type->is_function()) {
      callee = dereference->pointer;
    } else if (const auto* address = callee->as<AddressOf>()) {
      callee = address->operand;
    } else {
      return callee;
    }
  }
}

std::span<const Expr* const> convert_arguments(Context& context, const types::FunctionType& type,
                                               Arguments written) {
  const std::span<const Expr*> arguments = context.arena.copy(written);
  const auto parameters = type.parameters();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Expr*& argument = arguments[i];
    if (i < parameters.size() && type.has_prototype()) {
      argument = convert_implicitly(context, argument, parameters[i], Purpose::passing);
      continue;
    }
    argument = promote_argument(context, argument);
    // An old-style definition has been seen, so its parameters are known.
    if (i < parameters.size())
      argument = convert_implicitly(context, argument, parameters[i], Purpose::passing);
  }
  return arguments;
}

// In clang's BTF, an extern that a visible function calls has its latest declaration's typedefs.
void adopt_latest_prototype(Context& context, Function& callee) {
  if (callee.is_defined || !context.function || !context.is_evaluated()) return;
  if (context.function->function().linkage != Linkage::external) return;
  const auto latest = context.latest_prototypes.find(&callee);
  if (latest != context.latest_prototypes.end()) callee.type = latest->second;
}

}  // namespace

bool require_argument_count(Context& context, Arguments arguments, std::size_t least,
                            std::size_t most, Location end) {
  if (arguments.size() < least) {
    context.report(end, too_few, least == most ? "" : "at least ", least, arguments.size());
  } else if (arguments.size() > most) {
    context.report(arguments[most]->location, too_many, least == most ? "" : "at most ", most,
                   arguments.size());
  }
  return arguments.size() >= least && arguments.size() <= most;
}

const Expr* make_undeclared_callee(Context& context, Location at, Name name) {
  const auto is_reserved = [&](std::string_view prefix) { return name.text().starts_with(prefix); };
  if (is_reserved("__builtin_") || is_reserved("__sync_") || is_reserved("__atomic_") ||
      is_reserved("__scoped_atomic_"))
    return context.fail(at, unknown_builtin, name);
  if (context.is_at_least(lex::Standard::c23)) return make_identifier(context, at, name);
  if (context.is_at_least(lex::Standard::c99) && !find_linked(context, name) &&
      context.diagnostics.is_enabled(implicit_declaration.group, at)) {
    context.report(at, implicit_declaration, name, suggest(name, context.scopes.value_names()));
  }
  return make_reference(
      context, at, *declare_implicitly(context, at, name, library_function_type(context, name)));
}

const Expr* make_call(Context& context, Location at, const Expr* callee, Arguments arguments,
                      Location end) {
  if (const auto* reference = callee->as<FunctionRef>();
      reference && is_overload_set(*reference->function)) {
    Function* chosen = resolve_overload(context, at, *reference->function, arguments);
    if (!chosen) return context.error_at(at);
    callee = make_reference(context, at, *chosen);
  }
  callee = value_of(context, callee);
  if (is_error(callee)) return callee;
  const types::FunctionType* type =
      callee->type->is_pointer() ? callee->type->pointee()->function() : nullptr;
  if (!type) return context.fail(at, not_callable, callee->type);

  const std::size_t count = type->parameters().size();
  if (type->has_prototype() &&
      !require_argument_count(context, arguments, count, type->is_variadic() ? SIZE_MAX : count,
                              end)) {
    return context.error_at(at);
  }
  const Type* result = context.types.unqualified(type->result());
  if (!result->is_void() &&
      !require_complete(context, at, result, "calling a function that returns")) {
    return context.error_at(at);
  }
  arguments = convert_arguments(context, *type, arguments);
  if (std::any_of(arguments.begin(), arguments.end(), is_error)) return context.error_at(at);

  const Expr* name = callee_name(callee);
  const Function* function = name->as<FunctionRef>() ? name->to<FunctionRef>().function : nullptr;
  if (function) {
    if (const Expr* builtin = make_library_builtin(context, at, *function, arguments))
      return builtin;
    adopt_latest_prototype(context, *name->to<FunctionRef>().function);
    if (function->rare->format_position) check_format_string(context, *function, arguments);
  }

  auto* call = context.make<Call>(at, result, {callee});
  for (const Expr* argument : arguments) context.adopt(*call, *argument);
  call->has_side_effects = true;
  call->callee = callee;
  call->function = function;
  call->arguments = arguments;
  const Declaration* named =
      function ? static_cast<const Declaration*>(function) : variable_of(name);
  call->is_nomerge = context.call_requests.nomerge || (named && named->is_nomerge);
  call->is_noinline = context.call_requests.noinline;
  call->is_always_inline = context.call_requests.always_inline;
  return call;
}

}  // namespace osmia::syntax
