#include "syntax/check/inline_asm.h"

#include <algorithm>
#include <numeric>

#include "support/fatal.h"
#include "support/text.h"
#include "syntax/check/conversions.h"
#include "syntax/check/operators.h"

namespace osmia::syntax {
namespace {

constexpr Error<std::string_view, std::string_view> bad_constraint{
    "invalid {} constraint '{}' in asm"};
constexpr Error<> output_not_lvalue{"invalid lvalue in asm output"};
constexpr Error<> memory_not_lvalue{
    "an asm operand in memory must be an lvalue that is not a bit-field"};
constexpr Error<TypeName> bad_operand_type{"an asm operand of type {} does not fit a register"};
constexpr Error<std::string_view> unknown_register{"unknown register name '{}' in asm"};
constexpr Error<Name> duplicate_name{"duplicate use of asm operand name '{}'"};
constexpr Error<std::string_view> bad_reference{
    "invalid operand reference '%{}' in inline asm string"};

constexpr int register_count = 12;
constexpr std::size_t max_operands = 1000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

std::optional<std::size_t> take_number(std::string_view& text) {
  const std::size_t length = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
  const auto number = parse_decimal(text.substr(0, length));
  text.remove_prefix(length);
  return number;
}

}  // namespace

std::optional<int> register_number(std::string_view name) {
  if (!consume_prefix(name, "%")) consume_prefix(name, "#");
  if (!consume_prefix(name, "r")) consume_prefix(name, "w");
  const auto number = parse_decimal(name);
  if (!number || *number >= register_count) return {};
  return static_cast<int>(*number);
}

AsmBuilder::AsmBuilder(Context& context, Location at, bool is_volatile)
    : context_(context), statement_(context.make_node<Asm>(at)) {
  statement_->is_volatile = is_volatile;
}

std::optional<std::size_t> AsmBuilder::find_name(std::string_view name) const {
  const auto found = std::find_if(names_.begin(), names_.end(),
                                  [&](Name each) { return each && each.text() == name; });
  if (found == names_.end()) return {};
  return found - names_.begin();
}

// Takes `[name]` or a number from the start of the text.
std::optional<std::size_t> AsmBuilder::read_reference(std::string_view& text) const {
  if (!text.starts_with('[')) return take_number(text);
  const std::size_t end = text.find(']');
  if (end == std::string_view::npos) return {};
  const auto position = find_name(text.substr(1, end - 1));
  text.remove_prefix(end + 1);
  return position;
}

bool AsmBuilder::read_tie(std::string_view& letters, AsmOperand& operand) {
  const auto position = read_reference(letters);
  if (!position || *position >= outputs_.size() || outputs_[*position].is_read_write) return false;
  const auto is_tied = [&](const AsmOperand& input) {
    return std::cmp_equal(input.tied_output, *position);
  };
  if (std::any_of(inputs_.begin(), inputs_.end(), is_tied)) return false;
  const AsmOperand& output = outputs_[*position];
  operand.tied_output = static_cast<int16_t>(*position);
  operand.allows_register |= output.allows_register;
  operand.allows_memory |= output.allows_memory;
  operand.is_subregister |= output.is_subregister;
  return true;
}

bool AsmBuilder::read_constraint(std::string_view letters, AsmOperand& operand, bool is_output) {
  while (!letters.empty()) {
    const char letter = letters.front();
    if (is_digit(letter) || letter == '[') {
      if (is_output || !read_tie(letters, operand)) return false;
      continue;
    }
    letters.remove_prefix(1);
    const auto is_among = [&](std::string_view set) {
      return set.find(letter) != std::string_view::npos;
    };
    if (!is_among(is_output ? "rwgXmoV<>inEF&%,?!*=+" : "rwgXmoV<>inspEF%,?!*")) return false;
    operand.allows_register |= is_among("rwgXp");
    operand.allows_memory |= is_among("moV<>gX");
    operand.allows_immediate |= is_among("insgX") && !is_output;
    operand.is_subregister |= letter == 'w';
    operand.is_early_clobber |= letter == '&';
  }
  return operand.allows_register || operand.allows_memory || operand.allows_immediate;
}

// Settles whether an operand is in memory or may be in a register.
void AsmBuilder::check_register_operand(AsmOperand& operand) {
  const Expr* value = operand.value;
  const bool fits_register =
      value->type->is_array() || value->type->is_function() || value->type->size() <= 8;
  if (operand.allows_memory && !fits_register)
    operand.allows_register = operand.allows_immediate = false;
  if (operand.allows_register || operand.allows_immediate) {
    if (operand.allows_register && (!fits_register || value->type->is_void())) {
      context_.report(value->location, bad_operand_type, value->type);
    }
    const Variable* variable = variable_of(value);
    if (variable && operand.allows_register) operand.fixed_register = variable->fixed_register;
  } else if (!value->is_lvalue || bit_field_of(value)) {
    context_.report(value->location, memory_not_lvalue);
  } else {
    mark_address_taken(value);
  }
}

void AsmBuilder::add_output(Location at, Name name, std::string_view constraint,
                            const Expr* value) {
  AsmOperand operand{value, constraint.starts_with('+')};
  if ((!operand.is_read_write && !constraint.starts_with('=')) ||
      !read_constraint(constraint, operand, true)) {
    context_.report(at, bad_constraint, "output", constraint);
  } else if (!value->is_lvalue || (operand.allows_register && value->type->is_array())) {
    context_.report(value->location, output_not_lvalue);
  } else if (value->type->is_array() || value->type->is_void() ||
             require_modifiable(context_, at, value)) {
    check_register_operand(operand);
  }
  add_name(at, name);
  outputs_.push_back(operand);
}

void AsmBuilder::add_input(Location at, Name name, std::string_view constraint, const Expr* value) {
  AsmOperand operand{value};
  if (!read_constraint(constraint, operand, false)) {
    context_.report(at, bad_constraint, "input", constraint);
  } else if (!is_error(value)) {
    check_register_operand(operand);
    if (operand.allows_register || operand.allows_immediate)
      operand.value = value_of(context_, value);
    if (operand.allows_immediate) {
      // An immediate has no instruction to relocate.
      operand.value = context_.fold(
          operand.value, operand.allows_register ? Folding::optional : Folding::local_layout);
    }
  }
  add_name(at, name);
  inputs_.push_back(operand);
}

void AsmBuilder::add_name(Location at, Name name) {
  if (names_.size() >= max_operands)
    throw Fatal(at, format("asm has more than {} operands", max_operands));
  if (name && find_name(name.text())) context_.report(at, duplicate_name, name);
  names_.push_back(name);
}

void AsmBuilder::add_clobber(Location at, std::string_view name) {
  if (name == "memory") {
    statement_->clobbers_memory = true;
  } else if (const auto number = register_number(name)) {
    statement_->clobbered_registers |= 1U << *number;
  } else if (name != "cc") {
    context_.report(at, unknown_register, name);
  }
}

void AsmBuilder::add_label(Location at, Name name, const Label* label) {
  add_name(at, name);
  labels_.push_back(label);
}

std::string AsmBuilder::number_operands(Location at, std::string_view text) const {
  // As written, numbers count each `+` output once more, between the inputs and the labels.
  const std::size_t first_label = outputs_.size() + inputs_.size();
  std::vector<std::size_t> by_number(first_label);
  std::iota(by_number.begin(), by_number.end(), 0);
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (outputs_[i].is_read_write) by_number.push_back(i);
  }
  for (std::size_t i = first_label; i < names_.size(); ++i) by_number.push_back(i);

  std::string result;
  for (std::size_t percent; (percent = text.find('%')) != std::string_view::npos;) {
    result += text.substr(0, percent);
    text.remove_prefix(percent + 1);
    if (!text.empty() && std::string_view("%={|}").find(text.front()) != std::string_view::npos) {
      if (text.front() == '%' || text.front() == '=') result += '%';
      result += text.front();
      text.remove_prefix(1);
      continue;
    }
    const std::string_view start = text;
    const std::string_view modifier =
        text.substr(0, !text.empty() && is_letter(text.front()) ? 1 : 0);
    text.remove_prefix(modifier.size());
    const bool is_named = text.starts_with('[');
    const auto position = read_reference(text);
    if (!position || *position >= by_number.size()) {
      context_.report(at, bad_reference, start.substr(0, start.size() - text.size()));
      return {};
    }
    const std::size_t number = is_named ? *position : by_number[*position];
    const bool meets_digit = !text.empty() && is_digit(text.front());
    result +=
        meets_digit ? format("%{}{{{}}}", modifier, number) : format("%{}{}", modifier, number);
  }
  return result.append(text);
}

const Stmt* AsmBuilder::finish(Location text_location, std::string_view text, bool is_extended) {
  std::string result;
  if (is_extended) {
    result = number_operands(text_location, text);
  } else {
    for (const char c : text) result.append(c == '%' ? 2 : 1, c);
  }
  statement_->text = context_.arena.copy_text(result);
  statement_->text_location = text_location;
  statement_->is_volatile |= outputs_.empty() || !labels_.empty();
  statement_->outputs = context_.arena.copy(outputs_);
  statement_->inputs = context_.arena.copy(inputs_);
  statement_->labels = context_.arena.copy(labels_);
  return statement_;
}

}  // namespace osmia::syntax
