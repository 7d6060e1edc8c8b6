#include "lower/body.h"
#include "lower/integer_builtins.h"

namespace osmia::lower {
namespace {

using ir::LibraryFunction;
using syntax::Builtin;
using types::CoreKind;

constexpr Error<> relocation_without_btf{"CO-RE builtins need BTF, which -g0 turns off"};
constexpr Error<> field_too_large{"this field does not lie within one aligned 64-bit word"};

}  // namespace

Scalar BodyLowering::lower_builtin(const syntax::BuiltinCall& call, const Place* result) {
  const auto arguments = call.arguments;
  switch (call.builtin) {
    case Builtin::expect: {
      const Scalar value = value_of(*arguments[0]);
      discard(*arguments[1]);
      return value;
    }
    case Builtin::constant_p: {
      const Override<FieldSites*> unevaluated(field_sites_, nullptr);
      const Scalar value = value_of(*arguments[0]);
      const Value whole = value.high
                              ? builder_.binary(Op::bit_xor, ir::Type::i64, value.low, value.high)
                              : value.low;
      return {builder_.append({.op = Op::is_constant, .type = ir::Type::i32, .a = whole})};
    }
    case Builtin::trap: trap(); [[fallthrough]];
    case Builtin::unreachable: builder_.terminate({.op = Op::unreachable}); return {};
    case Builtin::add_overflow: return lower_checked_arithmetic(call, BinaryOp::add);
    case Builtin::subtract_overflow: return lower_checked_arithmetic(call, BinaryOp::subtract);
    case Builtin::multiply_overflow: return lower_checked_arithmetic(call, BinaryOp::multiply);
    case Builtin::memcpy:
    case Builtin::memmove:
    case Builtin::memset: return lower_memory_builtin(call);
    case Builtin::memcmp: return call_library(call, LibraryFunction::memcmp, "memcmp");
    case Builtin::strlen: return call_library(call, LibraryFunction::strlen, "strlen");
    case Builtin::strcmp: return call_library(call, LibraryFunction::strcmp, "strcmp");
    case Builtin::strncmp: return call_library(call, LibraryFunction::strncmp, "strncmp");
    case Builtin::preserve_access_index: {
      require_btf();
      const Override region(relocating_, Relocating::everything);
      return evaluate(*arguments[0], result);
    }
    case Builtin::preserve_field_info: return lower_field_info(call);
    default: {
      const TypedScalar operand{arguments[0]->type, value_of(*arguments[0])};
      const Value count = arguments.size() > 1 ? value_of(*arguments[1]).low : Value();
      return compute_bits(builder_, call.builtin, operand, count);
    }
  }
}

Scalar BodyLowering::lower_checked_arithmetic(const syntax::BuiltinCall& call, BinaryOp op) {
  const TypedScalar left{call.arguments[0]->type, value_of(*call.arguments[0])};
  const TypedScalar right{call.arguments[1]->type, value_of(*call.arguments[1])};
  const Place result = pointee_of(*call.arguments[2]);
  const Checked checked =
      compute_checked(builder_, environment_.types, op, left, right, result.type);
  memory_.store(result, checked.wrapped);
  return {checked.overflows};
}

Scalar BodyLowering::lower_memory_builtin(const syntax::BuiltinCall& call) {
  // These functions take plain pointers, whatever the arguments point to.
  const auto bytes_at = [&](const Expr& pointer) {
    Place place = memory_.settle(pointee_of(pointer));
    place.is_volatile = false;
    return place;
  };
  const Place to = bytes_at(*call.arguments[0]);
  if (call.builtin == Builtin::memset) {
    const Value byte = value_of(*call.arguments[1]).low;
    memory_.fill(to, byte, value_of(*call.arguments[2]).low);
  } else {
    const Place from = bytes_at(*call.arguments[1]);
    memory_.copy(to, from, value_of(*call.arguments[2]).low, call.builtin == Builtin::memmove);
  }
  if (call.type->is_void()) return {};
  return {builder_.cast_address_space(memory_.address_of(to), to.address_space,
                                      address_space_of(call.type->pointee()))};
}

// The optimizer folds or expands the call, unless that takes a loop and the program declares the
// function itself.
Scalar BodyLowering::call_library(const syntax::BuiltinCall& call, LibraryFunction library,
                                  std::string_view name) {
  ir::Call emitted;
  ir::Signature signature{.result = call.type};
  for (const Expr* argument : call.arguments) {
    const Type* type = argument->type;
    Value value = value_of(*argument).low;
    if (type->is_pointer()) {
      value = builder_.cast_address_space(value, address_space_of(type->pointee()), 0);
    }
    emitted.arguments.push_back({value, register_type(type)});
    signature.parameters.push_back({.type = type});
  }
  ir::SymbolId symbol;
  if (call.library_function) {
    symbol = symbols_.referenced(*call.library_function);
  } else {
    symbol = symbols_.runtime(format("__builtin_{}", name), std::move(signature), call.location);
    symbols_[symbol].function.call_problem = "BPF has no C library";
  }
  symbols_[symbol].function.library = library;
  return {emit_call(function_.address_of(symbol), std::move(emitted), register_type(call.type))};
}

// The verifier refuses a program that can reach this kfunc.
void BodyLowering::trap() {
  const std::string_view chosen = environment_.options.trap_function;
  const ir::SymbolId symbol =
      symbols_.runtime(chosen.empty() ? "__bpf_trap" : chosen,
                       {.result = environment_.types.void_type()}, builder_.location());
  if (chosen.empty() && !symbols_[symbol].is_defined) symbols_[symbol].section = ".ksyms";
  emit_call(function_.address_of(symbol), {}, ir::Type::none);
}

Scalar BodyLowering::lower_field_info(const syntax::BuiltinCall& call) {
  require_btf();
  const auto kind = static_cast<CoreKind>(call.arguments[1]->to<syntax::IntegerConstant>().value);
  const Override region(relocating_, Relocating::question);
  const Place field = place_of(*call.arguments[0], true);
  const bool needs_word =
      kind == CoreKind::field_left_shift || kind == CoreKind::field_right_shift ||
      (field.is_bit_field() && kind != CoreKind::field_exists && kind != CoreKind::field_signed);
  if (needs_word && !Chains::fits_one_word(field)) {
    environment_.diagnostics.report(call.location, field_too_large);
  }
  if (field.chain) return lower_relocated(chains_.relocation(field, kind), call.type);
  return integer_constant(builder_, call.type, chains_.local_value(field, kind));
}

Scalar BodyLowering::lower_relocated(ir::RelocationId relocation, const Type* type) {
  return {builder_.append(
      {.op = Op::relocated, .type = register_type(type), .index = relocation.index()})};
}

void BodyLowering::require_btf() {
  if (environment_.options.has_btf) return;
  environment_.diagnostics.report(builder_.location(), relocation_without_btf);
}

}  // namespace osmia::lower
