#include <optional>

#include "lower/body.h"
#include "lower/convention.h"
#include "syntax/constant.h"

namespace osmia::lower {
namespace {

// The size of the legacy packet load that a function's asm label names, or zero.
uint8_t packet_load_size(const syntax::Function* function) {
  const std::string_view name = function ? function->rare->symbol_name : "";
  if (name == "llvm.bpf.load.byte") return 1;
  if (name == "llvm.bpf.load.half") return 2;
  return name == "llvm.bpf.load.word" ? 4 : 0;
}

// On a big-endian target, the last bytes of a record that takes two registers are at the top of
// the second, as if eight had been loaded.
unsigned justification(const Share& share, const target::Target& target) {
  return target.big_endian && share.start != 0 ? 64 - 8 * share.size : 0;
}

// Old-style and variadic calls need not pass what the definition takes.
void match_definition(const ir::Signature& signature, ir::Function& function,
                      std::vector<ir::Argument>& arguments) {
  std::size_t count = 0;
  for (const ir::Parameter& parameter : signature.parameters) count += parameter.register_count;
  while (arguments.size() < count) arguments.push_back({function.undefined()});
  arguments.resize(count);
}

}  // namespace

Scalar BodyLowering::lower_call(const syntax::Call& call, const Place* result) {
  const Type* type = call.type;
  const syntax::Function* function = call.function;
  const uint8_t packet_size = call.arguments.size() == 2 ? packet_load_size(function) : 0;
  if (packet_size) {
    const Value context = value_of(*call.arguments[0]).low;
    const Value offset = value_of(*call.arguments[1]).low;
    return {builder_.append({.op = Op::packet_load,
                             .type = ir::Type::i64,
                             .size = packet_size,
                             .a = context,
                             .b = offset})};
  }

  const Value callee = callee_of(call);
  ir::Call emitted{.is_noinline = call.is_noinline, .is_always_inline = call.is_always_inline};
  std::optional<Place> hidden;
  if (is_returned_by_pointer(type, environment_.target)) {
    hidden =
        type->is_record() && result->alignment >= type->alignment() ? *result : add_temporary(type);
    emitted.arguments.push_back({memory_.address_of(*hidden), ir::Type::ptr});
  }
  for (const Expr* argument : call.arguments) pass(*argument, emitted.arguments);
  if (function && function->body) {
    match_definition(symbols_[symbols_.declare(*function)].function.signature, function_,
                     emitted.arguments);
  }

  const unsigned count = hidden ? 0 : register_count(type);
  const ir::Type first_type = count ? share_of(type, 0).type : ir::Type::none;
  Value shares[2] = {emit_call(callee, std::move(emitted), first_type, call.is_nomerge)};
  if (count == 2) {
    shares[1] =
        function_.values.add({.op = Op::result, .type = share_of(type, 1).type, .a = shares[0]});
    function_.calls.back().second_result = shares[1];
  }
  if ((function && function->is_noreturn) ||
      call.callee->type->pointee()->function()->flags().is_noreturn) {
    builder_.terminate({.op = Op::unreachable});
  }
  if (hidden) {
    if (is_wide(type)) return memory_.load(*hidden);
    if (hidden->base != result->base) memory_.copy(*result, *hidden);
    return {};
  }
  if (count == 0) return {};
  if (is_split(type)) return assemble(type, {shares, count}, result);
  return {normalize(builder_, type, shares[0])};
}

// A helper is a constant pointer that holds its number, and so needs no symbol.
Value BodyLowering::callee_of(const syntax::Call& call) {
  if (!call.function) {
    const auto known =
        syntax::evaluate(*call.callee, environment_.target, syntax::Folding::optional);
    if (known && !known->is_address()) {
      return builder_.constant(ir::Type::ptr, static_cast<uint64_t>(known->integer));
    }
  }
  return value_of(*call.callee).low;
}

void BodyLowering::pass(const Expr& argument, std::vector<ir::Argument>& arguments) {
  const Type* type = argument.type;
  if (is_passed_by_pointer(type)) {
    const Place copy = add_temporary(type);
    evaluate(argument, &copy);
    arguments.push_back({copy.base, ir::Type::ptr});
  } else if (!type->is_scalar()) {
    const Place record = memory_.settle(place_of(argument));
    split(type, {}, &record, arguments);
  } else if (is_wide(type)) {
    split(type, value_of(argument), nullptr, arguments);
  } else {
    arguments.push_back({value_of(argument).low, register_type(type)});
  }
}

// Appends the registers that carry a record or a 128-bit integer.
void BodyLowering::split(const Type* type, Scalar wide, const Place* record,
                         std::vector<ir::Argument>& shares) {
  if (is_wide(type)) {
    if (environment_.target.big_endian) std::swap(wide.low, wide.high);
    shares.insert(shares.end(), {{wide.low}, {wide.high}});
    return;
  }
  for (unsigned index = 0; index < register_count(type); ++index) {
    const Share share = share_of(type, index);
    Value value = memory_.load_bytes(*record, share.start, share.size, share.type);
    if (const unsigned shift = justification(share, environment_.target)) {
      value = builder_.binary(Op::shift_left, ir::Type::i64, value, shift);
    }
    shares.push_back({value, share.type});
  }
}

// The reverse of split().
Scalar BodyLowering::assemble(const Type* type, std::span<const Value> shares,
                              const Place* record) {
  if (is_wide(type)) {
    return environment_.target.big_endian ? Scalar{shares[1], shares[0]}
                                          : Scalar{shares[0], shares[1]};
  }
  for (unsigned index = 0; index < shares.size(); ++index) {
    const Share share = share_of(type, index);
    Value value = shares[index];
    if (const unsigned shift = justification(share, environment_.target)) {
      value = builder_.binary(Op::shift_right, ir::Type::i64, value, shift);
    }
    memory_.store_bytes(*record, share.start, share.size, share.type, value);
  }
  return {};
}

Value BodyLowering::emit_call(Value callee, ir::Call call, ir::Type result, bool no_merge) {
  call.scope = lifetime_.scope;
  function_.calls.push_back(std::move(call));
  return builder_.append({.op = Op::call,
                          .type = result,
                          .flags = {.no_merge = no_merge},
                          .a = callee,
                          .index = static_cast<uint32_t>(function_.calls.size() - 1)});
}

}  // namespace osmia::lower
