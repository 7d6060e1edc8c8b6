// Inline asm. Its text is only cut at the operands here: it is assembled if it survives.

#include <optional>

#include "lower/body.h"
#include "lower/convention.h"
#include "support/text.h"

namespace osmia::lower {

struct BodyLowering::AssemblyOperands {
  std::vector<ir::AssemblyOperand> kinds;
  ir::Assembly values;
  std::vector<Place> outputs;
  // For each operand of the source, its index here: a matching input has that of its output.
  std::vector<uint32_t> numbering;

  void add(const syntax::AsmOperand& operand, ir::AssemblyOperand::Kind kind, Value input) {
    numbering.push_back(kinds.size());
    kinds.push_back(
        {kind, operand.is_early_clobber, operand.fixed_register, operand.value->location});
    values.inputs.push_back(input);
    values.outputs.emplace_back();
  }
};

namespace {

using Kind = ir::AssemblyOperand::Kind;
using Piece = ir::AssemblyPiece;

Kind register_kind(const syntax::AsmOperand& operand) {
  return operand.is_subregister ? Kind::register32 : Kind::register64;
}

// The bits above a `char` or `short` operand are unspecified, and clang leaves them as they were.
// The kernel's bpf_cmp_likely() depends on that: it writes "r"((short)x) to compare all of x.
const Expr& before_narrowing(const Expr& operand) {
  const auto* cast = operand.as<syntax::Cast>();
  if (!cast || cast->cast != syntax::CastKind::convert || cast->type->is_bool()) return operand;
  const Type* from = cast->operand->type;
  const bool narrows = cast->type->size() < 4 && from->size() >= 4 && from->size() <= 8;
  return narrows && !from->is_floating() ? *cast->operand : operand;
}

uint32_t consume_number(std::string_view& text) {
  const bool has_braces = consume_prefix(text, "{");
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  if (has_braces) consume_prefix(text, "}");
  return parse_decimal(digits).value_or(0);
}

// Gives nothing if an operand has a modifier that means nothing for BPF.
std::optional<std::vector<Piece>> cut_text(std::string_view text,
                                           std::span<const uint32_t> numbering) {
  std::vector<Piece> pieces;
  for (std::size_t percent = text.find('%'); percent != text.npos; percent = text.find('%')) {
    const bool is_escaped = text.substr(percent).starts_with("%%");
    Piece piece{text.substr(0, percent + (is_escaped ? 1 : 0))};
    text.remove_prefix(percent + (is_escaped ? 2 : 1));
    if (!is_escaped && consume_prefix(text, "=")) {
      piece.kind = Piece::Kind::unique_number;
    } else if (!is_escaped) {
      if (!consume_prefix(text, "l")) consume_prefix(text, "c");
      if (text.find_first_of("{0123456789") != 0) return std::nullopt;
      const uint32_t number = consume_number(text);
      const bool is_label = number >= numbering.size();
      piece.kind = is_label ? Piece::Kind::label : Piece::Kind::operand;
      piece.index = is_label ? number - numbering.size() : numbering[number];
    }
    pieces.push_back(piece);
  }
  if (!text.empty()) pieces.push_back({text});
  return pieces;
}

}  // namespace

void BodyLowering::lower_assembly(const syntax::Asm& statement) {
  // With no text, nothing can look at the upper half of a register.
  const bool is_opaque_copy = statement.text.find_first_not_of(" \t\n") == statement.text.npos;
  AssemblyOperands operands;
  for (const auto& output : statement.outputs) add_output(output, is_opaque_copy, operands);
  for (const auto& input : statement.inputs) add_input(input, is_opaque_copy, operands);
  if (field_sites_) mark(field_sites_->executed(statement));
  const auto pieces = cut_text(statement.text, operands.numbering);
  if (!pieces) builder_.unsupported("invalid operand modifier in inline asm; BPF has %c and %l");

  ir::AssemblyTemplate source{
      .pieces = environment_.arena.copy(pieces.value_or(std::vector<Piece>())),
      .operands = environment_.arena.copy(operands.kinds),
      .clobbered_registers = statement.clobbered_registers,
      .is_volatile = statement.is_volatile,
      .touches_memory = statement.clobbers_memory};
  for (const ir::AssemblyOperand& operand : operands.kinds) {
    source.touches_memory |= operand.kind == Kind::memory;
  }
  for (std::size_t index = 0; index < operands.outputs.size(); ++index) {
    if (operands.kinds[index].kind == Kind::memory) {
      source.is_volatile = true;  // what it writes is no value that could keep it alive
      continue;
    }
    const Type* type = operands.outputs[index].type;
    operands.values.outputs[index] = function_.values.add(
        {.op = Op::result, .type = register_type(type), .index = static_cast<uint32_t>(index)});
  }
  if (statement.labels.empty()) {
    emit_assembly(source, operands.values);
    return store_outputs(operands);
  }

  // Each way out gets a block of its own, in which the outputs are stored.
  std::vector<ir::Edge> exits(statement.labels.size() + 1);
  for (ir::Edge& exit : exits) exit.target = builder_.add_block();
  emit_assembly(source, operands.values, exits);
  for (std::size_t index = 0; index < statement.labels.size(); ++index) {
    builder_.begin(exits[index + 1].target);
    store_outputs(operands);
    builder_.jump(block_of(*statement.labels[index]));
  }
  builder_.begin(exits[0].target);
  store_outputs(operands);
}

void BodyLowering::add_output(const syntax::AsmOperand& output, bool is_opaque_copy,
                              AssemblyOperands& operands) {
  const Place place = memory_.settle(place_of(*output.value));
  operands.outputs.push_back(place);
  if (!output.allows_register) {
    const Value address = memory_.address_of(place);
    return operands.add(output, Kind::memory,
                        builder_.cast_address_space(address, place.address_space, 0));
  }
  Value input;
  if (place.type->size() > 8 || place.type->size() == 0) {
    builder_.unsupported("this asm operand does not fit a register");
  } else if (output.is_read_write) {
    const Scalar value = place.type->is_scalar() ? memory_.load(place) : Scalar{};
    input = register_input(place.type, value, &place, !is_opaque_copy && !output.is_subregister);
  }
  operands.add(output, register_kind(output), input);
}

void BodyLowering::add_input(const syntax::AsmOperand& input, bool is_opaque_copy,
                             AssemblyOperands& operands) {
  const bool is_tied = input.tied_output >= 0;
  const bool is_only_register = input.allows_register && !input.allows_immediate && !is_tied;
  const Expr& expr = is_only_register ? before_narrowing(*input.value) : *input.value;
  const Type* type = expr.type;
  if (!is_tied && !input.allows_register && !input.allows_immediate) {
    const Place place = expr.is_lvalue ? place_of(expr) : record_value(expr);
    const Value address = memory_.address_of(place);
    return operands.add(input, Kind::memory,
                        builder_.cast_address_space(address, place.address_space, 0));
  }
  const Place record = type->is_scalar() ? Place() : place_of(expr);
  const Scalar value = type->is_scalar() ? value_of(expr) : Scalar{};
  if (is_tied) {
    const bool extends = !is_opaque_copy || operands.outputs[input.tied_output].type->size() > 4;
    operands.values.inputs[input.tied_output] = register_input(type, value, &record, extends);
    operands.numbering.push_back(input.tied_output);
    return;
  }
  const bool is_immediate = type->is_scalar() && input.allows_immediate &&
                            (!input.allows_register || expr.as<syntax::IntegerConstant>());
  const Kind kind = !input.allows_register                            ? Kind::immediate
                    : input.allows_immediate && !input.is_subregister ? Kind::register_or_immediate
                                                                      : register_kind(input);
  if (is_immediate) {
    // As in clang, it is printed as a signed number.
    const bool is_narrow = type->size() <= 4;
    return operands.add(input, kind,
                        is_narrow ? builder_.extend(true, ir::Type::i64, value.low, 4) : value.low);
  }
  const bool extends = !is_opaque_copy && !input.is_subregister;
  const bool keeps_sign = extends && &expr != input.value && type->size() == 4 && type->is_signed();
  operands.add(input, kind,
               keeps_sign ? builder_.extend(true, ir::Type::i64, value.low, 4)
                          : register_input(type, value, &record, extends));
}

// As in clang, an int arrives zero-extended.
Value BodyLowering::register_input(const Type* type, Scalar value, const Place* record,
                                   bool extends) {
  if (type->size() > 8 || type->size() == 0) {
    return builder_.unsupported("this asm operand does not fit a register");
  }
  if (!type->is_scalar()) {
    value.low = memory_.load_bytes(*record, 0, type->size(), share_of(type, 0).type);
  }
  if (!extends || type->size() > 4) return value.low;
  return builder_.extend(false, ir::Type::i64, value.low, 4);
}

void BodyLowering::store_outputs(const AssemblyOperands& operands) {
  for (std::size_t index = 0; index < operands.outputs.size(); ++index) {
    const Place& place = operands.outputs[index];
    const Value value = operands.values.outputs[index];
    const uint64_t size = place.type->size();
    if (!value || size > 8 || size == 0) continue;
    if (place.type->is_scalar()) {
      memory_.store(place, {value});
    } else {
      memory_.store_bytes(place, 0, size, share_of(place.type, 0).type, value);
    }
  }
}

Value BodyLowering::emit_assembly(const ir::AssemblyTemplate& source, ir::Assembly assembly,
                                  std::vector<ir::Edge> successors) {
  assembly.source = environment_.arena.make<ir::AssemblyTemplate>(source);
  const ir::Instruction instruction{.op = successors.empty() ? Op::assembly : Op::assembly_goto,
                                    .index = static_cast<uint32_t>(function_.assemblies.size())};
  const Value value = successors.empty() ? builder_.append(instruction)
                                         : builder_.terminate(instruction, std::move(successors));
  for (const Value output : assembly.outputs) {
    if (output) function_[output].a = value;
  }
  function_.assemblies.push_back(std::move(assembly));
  return value;
}

}  // namespace osmia::lower
