// Library functions that become memcpy, memmove, memset or a constant, as BPF has no library.
#include <algorithm>

#include "syntax/builtins/builtins.h"
#include "syntax/builtins/expansion.h"
#include "syntax/builtins/table.h"
#include "syntax/check/conversions.h"
#include "syntax/check/literals.h"

namespace osmia::syntax {
namespace {

// The most that strncpy's zeros may make of a literal.
constexpr uint64_t max_padded_size = 4096;

const Expr* leave_as_call(const Invocation& call) {
  return call.is_checked ? nullptr : check_library_call(call);
}

std::optional<std::string> known_text(const Invocation& call, std::size_t index) {
  const Expr* pointer = value_of(call.context, call.arguments[index]);
  if (!pointer->type->is_pointer()) return {};
  return evaluate_text(*pointer, call.context.target);
}

std::optional<UInt128> known_number(const Invocation& call, std::size_t index) {
  const Expr* value = value_of(call.context, call.arguments[index]);
  if (!value->type->is_integer()) return {};
  return evaluate_integer(*value, call.context.target, Folding::optional);
}

// An argument of the program's own declaration has been checked already.
const Expr* checked_argument(const Invocation& call, std::size_t index) {
  return call.is_checked ? call.arguments[index] : call.argument(index);
}

std::size_t search(Search kind, std::string_view text, char byte) {
  return kind == Search::last ? text.rfind(byte) : text.find(byte);
}

}  // namespace

const Expr* check_bzero(const Invocation& call) {
  const Expr* zero = call.context.make_integer(call.location, call.context.int_type, 0);
  return call.call_builtin("__builtin_memset_inline", {call.arguments[0], zero, call.arguments[1]});
}

const Expr* check_bcopy(const Invocation& call) {
  const Expr* move = call.call_builtin("__builtin_memmove",
                                       {call.arguments[1], call.arguments[0], call.arguments[2]});
  return convert(call.context, move, call.context.void_type);
}

const Expr* check_mempcpy(const Invocation& call) {
  const Expr* size = call.argument(2);
  Expansion code(call.context, call.location);
  size = code.hold(size);
  const Expr* start =
      call.call_builtin("__builtin_memcpy", {call.arguments[0], call.arguments[1], size});
  return code.finish(call.result_type(), code.binary(BinaryOp::add, start, size));
}

// The last argument is the room at the destination, or -1 if that is unknown.
const Expr* check_fortified(const Invocation& call) {
  const auto size = known_number(call, 2);
  const auto room = known_number(call, 3);
  if (!room || (static_cast<uint64_t>(*room) != UINT64_MAX && (!size || *size > *room))) {
    return make_unsupported(
        call.context, call.location, call.result_type(),
        format("'{}' is not supported where the size may exceed the destination's",
               call.info.name));
  }
  std::string_view name = call.info.name;
  name.remove_prefix(std::string_view("__builtin___").size());
  return call.call_builtin(format("__builtin_{}", name.substr(0, name.find('_'))),
                           {call.arguments[0], call.arguments[1], call.arguments[2]});
}

const Expr* check_string_copy(const Invocation& call) {
  Context& context = call.context;
  auto text = known_text(call, 1);
  if (!text) return leave_as_call(call);
  const std::size_t length = text->size();
  const auto size = call.arguments.size() > 2 ? known_number(call, 2) : length + 1;
  if (!size || *size > std::max(length + 1, max_padded_size)) return leave_as_call(call);
  text->resize(*size);
  Expansion code(context, call.location);
  const Expr* start = call.call_builtin(
      "__builtin_memcpy",
      {checked_argument(call, 0), make_text(context, call.location, *text, context.char_type),
       code.number(context.size_type, *size)});
  if (static_cast<Copy>(call.info.variant) == Copy::gives_end)
    start = code.binary(BinaryOp::add, start, code.number(context.size_type, length));
  return code.finish(call.result_type(), start);
}

const Expr* check_string_search(const Invocation& call) {
  Context& context = call.context;
  const auto kind = static_cast<Search>(call.info.variant);
  auto text = known_text(call, 0);
  if (!text) return leave_as_call(call);
  std::size_t position = 0;
  if (kind == Search::text) {
    const auto wanted = known_text(call, 1);
    if (!wanted) return leave_as_call(call);
    position = text->find(*wanted);
  } else {
    *text += '\0';
    const auto byte = known_number(call, 1);
    const auto size = kind == Search::byte ? known_number(call, 2) : text->size();
    if (!byte || !size) return leave_as_call(call);
    if (*size < text->size()) text->resize(*size);
    position = search(kind, *text, static_cast<char>(*byte));
    if (position == std::string::npos && *size > text->size()) return leave_as_call(call);
  }
  const Expr* start = checked_argument(call, 0);
  Expansion code(context, call.location);
  if (position == std::string::npos)
    return code.finish(call.result_type(), code.number(context.long_type, 0));
  return code.finish(call.result_type(),
                     code.binary(BinaryOp::add, code.as(call.result_type(), start),
                                 code.number(context.long_type, position)));
}

}  // namespace osmia::syntax
