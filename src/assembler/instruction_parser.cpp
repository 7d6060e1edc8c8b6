#include "assembler/instruction_parser.h"

#include <algorithm>

#include "isa/forms.h"
#include "support/bits.h"

namespace osmia::assembler {
namespace {

using isa::Operand;

constexpr Error<> invalid_instruction{"invalid instruction"};
constexpr Error<> registers_differ{"this instruction needs the same register in both places"};
constexpr Error<> not_accumulator{"this operand must be register 0"};
constexpr Error<int64_t, unsigned> out_of_range{"{} does not fit in {} bits"};
constexpr Error<> not_constant{"expected a constant"};
constexpr Warning<int64_t> immediate_truncated{"inline-asm",
                                               "immediate {} does not fit in 32 bits"};

struct WrittenOperand {
  const Token* token;
  isa::Reg reg = isa::Reg::r0;
  Expression value;
};

// Reduces a statement to the shape by which the table knows it, and collects its operands.
class InstructionParser {
 public:
  InstructionParser(Statement& statement, Operands& operands, Streamer& streamer,
                    Diagnostics& diagnostics)
      : statement_(statement),
        operands_(operands),
        streamer_(streamer),
        diagnostics_(diagnostics) {}

  void assemble() {
    const Token& first = statement_.peek();
    while (!statement_.at_end()) read_piece();
    const isa::Form* form = isa::find_form(shape_);
    if (!form) fail(first, invalid_instruction);

    instruction_ = form->fixed;
    const std::string_view roles = form->operands.view();
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const std::size_t first_use = roles.find(roles[i]);
      if (written_[i].reg != written_[first_use].reg) fail(*written_[i].token, registers_differ);
    }
    for (std::size_t i = 0; i < roles.size(); ++i) {
      place(static_cast<Operand>(roles[i]), written_[i]);
    }
    if (target_) {
      streamer_.emit_jump(instruction_, target_, operands_.location());
    } else {
      streamer_.emit(instruction_);
    }
  }

 private:
  static bool is_name_of_operand(const Token& token) {
    return !token.is_word() ||
           !(isa::parse_register(token.text) || isa::is_keyword(to_lowercase(token.text)));
  }

  // Signs and parentheses also belong to instructions: `+=`, `-r1`, `(u8 *)`.
  bool at_expression() const {
    if (shape_.empty()) return false;
    const auto is_prefix = [](const Token& token) {
      return token.is('+') || token.is('-') || token.is('~') || token.is('(');
    };
    std::size_t ahead = 0;
    while (is_prefix(statement_.peek(ahead))) ++ahead;
    const Token& token = statement_.peek(ahead);
    return !token.is_end() && token.kind != Token::Kind::punctuation && is_name_of_operand(token);
  }

  void read_piece() {
    const Token& token = statement_.peek();
    if (shape_.size() > sizeof(isa::FormText)) fail(token, invalid_instruction);
    if (at_expression()) {
      written_.push_back({&token, {}, operands_.parse(statement_)});
      shape_ += '$';
      return;
    }
    statement_.take();
    if (const auto named = isa::parse_register(token.text)) {
      written_.push_back({&token, named->reg});
      shape_ += named->width == isa::Width::w64 ? 'R' : 'W';
    } else {
      shape_ += to_lowercase(token.text);
      if (token.is_word()) shape_ += ' ';
    }
  }

  void place(Operand role, WrittenOperand& operand) {
    switch (role) {
      case Operand::dst:
      case Operand::src: return isa::set_operand(instruction_, role, static_cast<int>(operand.reg));
      case Operand::accumulator:
        if (operand.reg != isa::Reg::r0) fail(*operand.token, not_accumulator);
        return;
      case Operand::offset: return place_value(role, Field::offset, operand);
      case Operand::imm32: return place_value(role, Field::imm32, operand);
      case Operand::imm64: return place_value(role, Field::imm64, operand);
      case Operand::callee: return place_value(role, Field::callee, operand);
      case Operand::target: return place_target(role, 16, operand);
      case Operand::far_target: return place_target(role, 32, operand);
      case Operand::pseudo_kind: return place_unsigned(role, 4, operand);
      case Operand::to_space:
      case Operand::from_space: return place_unsigned(role, 16, operand);
    }
  }

  void place_value(Operand role, Field field, WrittenOperand& operand) {
    const std::optional<int64_t> number = operand.value.constant();
    if (!number) return operands_.defer(field, std::move(operand.value));
    if (!fits(field, *number)) {
      if (field == Field::offset) fail(*operand.token, out_of_range, *number, 16);
      diagnostics_.report(operands_.location(), immediate_truncated, *number);
    }
    isa::set_operand(instruction_, role, *number);
  }

  void place_target(Operand role, unsigned bits, WrittenOperand& operand) {
    const std::optional<int64_t> distance = operand.value.constant();
    if (!distance) {
      target_ = operands_.symbol_for(*operand.token, std::move(operand.value));
      return;
    }
    if (!fits_signed(*distance, bits)) fail(*operand.token, out_of_range, *distance, bits);
    isa::set_operand(instruction_, role, *distance);
  }

  void place_unsigned(Operand role, unsigned bits, const WrittenOperand& operand) {
    const std::optional<int64_t> number = operand.value.constant();
    if (!number) fail(*operand.token, not_constant);
    if (static_cast<uint64_t>(*number) > low_bits(bits)) {
      fail(*operand.token, out_of_range, *number, bits);
    }
    isa::set_operand(instruction_, role, *number);
  }

  Statement& statement_;
  Operands& operands_;
  Streamer& streamer_;
  Diagnostics& diagnostics_;
  std::string shape_;
  std::vector<WrittenOperand> written_;
  isa::Instruction instruction_;
  object::SymbolId target_;
};

}  // namespace

void assemble_instruction(Statement& statement, Operands& operands, Streamer& streamer,
                          Diagnostics& diagnostics) {
  InstructionParser(statement, operands, streamer, diagnostics).assemble();
}

}  // namespace osmia::assembler
