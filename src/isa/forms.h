#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "isa/instruction.h"

// The one table of instructions in LLVM's pseudo-C syntax. Parsing and printing both read it.
namespace osmia::isa {

// What stands after a '$' in a pattern.
enum class Operand : char {
  dst = 'd',  // a register's number, after 'r' or 'w'
  src = 's',
  offset = 'o',  // with its sign in front
  imm32 = 'i',
  imm64 = 'l',
  target = 'j',  // a jump's label, or its distance
  far_target = 'J',
  callee = 'c',
  pseudo_kind = 'k',
  to_space = 't',
  from_space = 'f',
  accumulator = '0',  // a register that must be number 0
};

// Text that can be put together at compile time.
class FormText {
 public:
  constexpr FormText& operator+=(char c) {
    text_[size_++] = c;
    return *this;
  }
  constexpr FormText& operator+=(std::string_view text) {
    for (const char c : text) *this += c;
    return *this;
  }
  constexpr std::string_view view() const { return {text_, size_}; }

 private:
  char text_[55] = {};
  uint8_t size_ = 0;
};

struct Form {
  FormText pattern;  // "r$d = *(u64 *)(r$s $o)"
  // The pattern without spaces, with 'R' or 'W' for a register and '$' for any other operand, and
  // a space after each word: "R=*(u64 *)(R$)". No two forms have the same shape.
  FormText shape;
  FormText operands;  // "dso"
  Instruction fixed;  // the fields that no operand sets
};

// Where several forms spell one instruction, the one to print comes first.
std::span<const Form> forms();
const Form* find_form(std::string_view shape);
// Null for an instruction that has no spelling.
const Form* find_form(const Instruction& instruction);
// Whether a lowercase word has a meaning after the start of an instruction.
bool is_keyword(std::string_view word);

struct NamedRegister {
  Reg reg;
  Width width;
};
std::optional<NamedRegister> parse_register(std::string_view word);

int64_t get_operand(const Instruction& instruction, Operand operand);
// Cuts `value` to the operand's field.
void set_operand(Instruction& instruction, Operand operand, int64_t value);

// `reference`, if given, stands for the instruction's target, callee or 64-bit immediate.
void print(const Form& form, const Instruction& instruction, std::string_view reference,
           std::string& out);
// For messages and tests.
std::string to_string(const Instruction& instruction);

}  // namespace osmia::isa
