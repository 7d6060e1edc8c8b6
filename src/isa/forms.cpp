#include "isa/forms.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <iterator>

#include "support/format.h"

namespace osmia::isa {
namespace {

constexpr Reg any = Reg::r0;

template <class T>
struct Spelled {
  std::string_view text;
  T value;
};

constexpr Spelled<AluOp> alu_operators[] = {
    {"=", AluOp::mov},      {"+=", AluOp::add},     {"-=", AluOp::sub},    {"*=", AluOp::mul},
    {"/=", AluOp::div},     {"s/=", AluOp::sdiv},   {"%=", AluOp::mod},    {"s%=", AluOp::smod},
    {"&=", AluOp::bit_and}, {"^=", AluOp::bit_xor}, {"|=", AluOp::bit_or}, {"<<=", AluOp::lsh},
    {">>=", AluOp::rsh},    {"s>>=", AluOp::arsh}};

constexpr Spelled<Condition> comparisons[] = {
    {"==", Condition::eq},   {"!=", Condition::ne},  {"&", Condition::set},  {">", Condition::gt},
    {">=", Condition::ge},   {"<", Condition::lt},   {"<=", Condition::le},  {"s>", Condition::sgt},
    {"s>=", Condition::sge}, {"s<", Condition::slt}, {"s<=", Condition::sle}};

constexpr Spelled<AtomicOp> locked_operators[] = {{"+=", AtomicOp::add},
                                                  {"|=", AtomicOp::bit_or},
                                                  {"&=", AtomicOp::bit_and},
                                                  {"^=", AtomicOp::bit_xor}};

constexpr Spelled<AtomicOp> fetching_operations[] = {{"add", AtomicOp::fetch_add},
                                                     {"or", AtomicOp::fetch_or},
                                                     {"and", AtomicOp::fetch_and},
                                                     {"xor", AtomicOp::fetch_xor}};

constexpr Spelled<Width> widths[] = {{"r", Width::w64}, {"w", Width::w32}};
constexpr Spelled<unsigned> bit_counts[] = {{"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}};

constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

constexpr Form make_form(std::initializer_list<std::string_view> parts, Instruction fixed) {
  Form form{.fixed = fixed};
  for (const std::string_view part : parts) form.pattern += part;
  const std::string_view text = form.pattern.view();
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = at + 1 < text.size() ? text[at + 1] : ' ';
    if (text[at] == '$') {
      form.shape += '$';
      form.operands += text[++at];
    } else if (next == '$' && (text[at] == 'r' || text[at] == 'w')) {
      form.shape += text[at] == 'r' ? 'R' : 'W';
      at += 2;
      form.operands += text[at];
    } else if (text[at] != ' ') {
      form.shape += text[at];
      if (is_word_character(text[at]) && !is_word_character(next)) form.shape += ' ';
    }
  }
  return form;
}

class Table {
 public:
  constexpr Table() {
    for (const auto& [reg, width] : widths) add_arithmetic(reg, width);
    for (const auto& [reg, width] : widths) add_branches(reg, width);
    for (const auto& [bits, count] : bit_counts) add_sized(bits, count);
    add_atomics("w", "32", "32_32", Size::u32);
    add_atomics("r", "64", "_64", Size::u64);
    add({"lock *(u32 *)(r$d $o) += r$s"}, atomic(AtomicOp::add, Size::u32, any, 0, any));
    add({"r$d = w$s"}, mov(Width::w32, any, any));
    add({"r$d = $l ll"}, ld_imm64(any, 0));
    add({"ld_pseudo r$d, $k, $l"}, ld_imm64(any, 0));
    add({"r$d = addr_space_cast(r$s, $t, $f)"}, addr_space_cast(any, any, 0, 0));
    add({"goto $j"}, jump());
    add({"gotol $J"}, long_jump());
    add({"gotox r$d"}, jump_indirect(any));
    add({"may_goto $j"}, may_goto());
    add({"call $c"}, call_helper(0));
    add({"callx r$d"}, call_indirect(any));
    add({"exit"}, exit());
  }

  constexpr std::span<const Form> forms() const { return {forms_.data(), count_}; }

 private:
  constexpr void add(std::initializer_list<std::string_view> parts, Instruction fixed) {
    forms_[count_++] = make_form(parts, fixed);
  }

  constexpr void add_arithmetic(std::string_view reg, Width width) {
    for (const auto& [text, operation] : alu_operators) {
      add({reg, "$d ", text, " ", reg, "$s"}, alu(operation, width, any, any));
      add({reg, "$d ", text, " $i"}, alu(operation, width, any, 0));
    }
    add({reg, "$d = -", reg, "$d"}, neg(width, any));
    for (const auto& [bits, count] : bit_counts) {
      if (count >= (width == Width::w64 ? 64 : 32)) break;
      add({reg, "$d = (s", bits, ")", reg, "$s"}, movsx(width, any, any, count));
    }
  }

  constexpr void add_branches(std::string_view reg, Width width) {
    for (const auto& [text, test] : comparisons) {
      add({"if ", reg, "$d ", text, " ", reg, "$s goto $j"}, jump_if(test, width, any, any));
      add({"if ", reg, "$d ", text, " $i goto $j"}, jump_if(test, width, any, 0));
    }
  }

  constexpr void add_sized(std::string_view bits, unsigned count) {
    const Size size = size_of(count / 8);
    const std::string_view natural = count == 64 ? "r" : "w";
    add_accesses(natural, bits, size);
    add({"*(u", bits, " *)(r$d $o) = $i"}, store(size, any, 0, 0));
    add({natural, "$d = load_acquire((u", bits, " *)(r$s $o))"}, load_acquire(size, any, any, 0));
    add({"store_release((u", bits, " *)(r$d $o), ", natural, "$s)"},
        store_release(size, any, 0, any));
    if (count < 64) {
      add_accesses("r", bits, size);
      add({"r$d = *(s", bits, " *)(r$s $o)"}, load_signed(size, any, any, 0));
      add({"r$0 = *(u", bits, " *)skb[$i]"}, load_packet(size, 0));
      add({"r$0 = *(u", bits, " *)skb[r$s]"}, load_packet(size, any));
    }
    if (count > 8) {
      add({"r$d = be", bits, " r$d"}, to_big_endian(any, count));
      add({"r$d = le", bits, " r$d"}, to_little_endian(any, count));
      add({"r$d = bswap", bits, " r$d"}, bswap(any, count));
    }
  }

  constexpr void add_accesses(std::string_view reg, std::string_view bits, Size size) {
    add({reg, "$d = *(u", bits, " *)(r$s $o)"}, load(size, any, any, 0));
    add({"*(u", bits, " *)(r$d $o) = ", reg, "$s"}, store(size, any, 0, any));
  }

  constexpr void add_atomics(std::string_view reg, std::string_view bits, std::string_view suffix,
                             Size size) {
    for (const auto& [text, operation] : locked_operators) {
      add({"lock *(u", bits, " *)(r$d $o) ", text, " ", reg, "$s"},
          atomic(operation, size, any, 0, any));
    }
    for (const auto& [text, operation] : fetching_operations) {
      add({reg, "$s = atomic_fetch_", text, "((u", bits, " *)(r$d $o), ", reg, "$s)"},
          atomic(operation, size, any, 0, any));
    }
    add({reg, "$s = xchg", suffix, "(r$d $o, ", reg, "$s)"},
        atomic(AtomicOp::xchg, size, any, 0, any));
    add({reg, "$0 = cmpxchg", suffix, "(r$d $o, ", reg, "$0, ", reg, "$s)"},
        atomic(AtomicOp::cmpxchg, size, any, 0, any));
  }

  std::array<Form, 192> forms_{};
  std::size_t count_ = 0;
};

constexpr Table table;

// Positions in the table, in the order of their shapes.
constexpr auto by_shape = [] {
  std::array<uint8_t, table.forms().size()> order{};
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::sort(order.begin(), order.end(), [](uint8_t a, uint8_t b) {
    return table.forms()[a].shape.view() < table.forms()[b].shape.view();
  });
  return order;
}();

// Calls `visit` with each word of the table that is not the first of its form.
template <class Visit>
constexpr void for_each_inner_word(Visit visit) {
  for (const Form& form : table.forms()) {
    const std::string_view shape = form.shape.view();
    std::size_t start = 0;
    for (std::size_t at = 0; at < shape.size(); ++at) {
      if (shape[at] == ' ' && start > 0) visit(shape.substr(start, at - start));
      if (!is_word_character(shape[at])) start = at + 1;
    }
  }
}

struct Keywords {
  std::array<std::string_view, 40> words{};
  std::size_t count = 0;

  constexpr bool contains(std::string_view word) const {
    return std::find(words.begin(), words.begin() + count, word) != words.begin() + count;
  }
};

constexpr Keywords keywords = [] {
  Keywords found;
  for_each_inner_word([&](std::string_view word) {
    if (!found.contains(word)) found.words[found.count++] = word;
  });
  return found;
}();

bool spells(const Form& form, const Instruction& instruction) {
  if (form.fixed.opcode != instruction.opcode) return false;
  Instruction rebuilt = form.fixed;
  for (const char letter : form.operands.view()) {
    const auto operand = static_cast<Operand>(letter);
    const int64_t value = get_operand(instruction, operand);
    const bool is_register = operand == Operand::dst || operand == Operand::src;
    if (is_register && value > static_cast<int64_t>(Reg::r11)) return false;
    set_operand(rebuilt, operand, value);
  }
  return rebuilt == instruction;
}

void print_operand(Operand operand, int64_t value, std::string_view reference, std::string& out) {
  const bool is_jump = operand == Operand::target || operand == Operand::far_target;
  if (!reference.empty() && (is_jump || operand == Operand::callee || operand == Operand::imm64)) {
    out += reference;
    return;
  }
  if (operand == Operand::offset) {
    out += value < 0 ? "- " : "+ ";
    value = value < 0 ? -value : value;
  } else if (is_jump && value >= 0) {
    out += '+';
  }
  out += std::to_string(value);
}

}  // namespace

std::span<const Form> forms() { return table.forms(); }

const Form* find_form(std::string_view shape) {
  const auto* found = std::partition_point(by_shape.begin(), by_shape.end(), [&](uint8_t index) {
    return forms()[index].shape.view() < shape;
  });
  if (found == by_shape.end() || forms()[*found].shape.view() != shape) return nullptr;
  return &forms()[*found];
}

const Form* find_form(const Instruction& instruction) {
  for (const Form& form : forms()) {
    if (spells(form, instruction)) return &form;
  }
  return nullptr;
}

bool is_keyword(std::string_view word) { return keywords.contains(word); }

std::optional<NamedRegister> parse_register(std::string_view word) {
  if (word.size() < 2 || word.size() > 3) return std::nullopt;
  const char prefix = static_cast<char>(word[0] | 0x20);
  const std::string_view digits = word.substr(1);
  const int number = digits.size() == 1 ? digits[0] - '0' : 10 + digits[1] - '0';
  const bool is_number = digits.size() == 1 ? number >= 0 && number <= 9  //
                                            : digits == "10" || digits == "11";
  if (!is_number || (prefix != 'r' && prefix != 'w')) return std::nullopt;
  return NamedRegister{static_cast<Reg>(number), prefix == 'r' ? Width::w64 : Width::w32};
}

int64_t get_operand(const Instruction& instruction, Operand operand) {
  switch (operand) {
    case Operand::dst: return static_cast<int64_t>(instruction.dst);
    case Operand::src:
    case Operand::pseudo_kind: return static_cast<int64_t>(instruction.src);
    case Operand::offset:
    case Operand::target: return instruction.offset;
    case Operand::imm32:
    case Operand::imm64:
    case Operand::far_target:
    case Operand::callee: return instruction.imm;
    case Operand::to_space: return instruction.imm >> 16 & 0xffff;
    case Operand::from_space: return instruction.imm & 0xffff;
    case Operand::accumulator: break;
  }
  return 0;
}

void set_operand(Instruction& instruction, Operand operand, int64_t value) {
  switch (operand) {
    case Operand::dst: instruction.dst = static_cast<Reg>(value & 15); break;
    case Operand::src:
    case Operand::pseudo_kind: instruction.src = static_cast<Reg>(value & 15); break;
    case Operand::offset:
    case Operand::target: instruction.offset = static_cast<int16_t>(value); break;
    case Operand::imm32:
    case Operand::far_target:
    case Operand::callee: instruction.imm = static_cast<int32_t>(value); break;
    case Operand::imm64: instruction.imm = value; break;
    case Operand::to_space:
      instruction.imm = static_cast<int32_t>((instruction.imm & 0xffff) | (value & 0xffff) << 16);
      break;
    case Operand::from_space:
      instruction.imm = (instruction.imm & ~int64_t{0xffff}) | (value & 0xffff);
      break;
    case Operand::accumulator: break;
  }
}

void print(const Form& form, const Instruction& instruction, std::string_view reference,
           std::string& out) {
  const std::string_view pattern = form.pattern.view();
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$') {
      const auto operand = static_cast<Operand>(pattern[++at]);
      print_operand(operand, get_operand(instruction, operand), reference, out);
    } else {
      out += pattern[at];
    }
  }
}

std::string to_string(const Instruction& instruction) {
  const Form* form = find_form(instruction);
  if (!form) {
    return format("<opcode {:#04x} r{} r{} {} {}>", instruction.opcode,
                  get_operand(instruction, Operand::dst), get_operand(instruction, Operand::src),
                  instruction.offset, instruction.imm);
  }
  std::string text;
  print(*form, instruction, {}, text);
  return text;
}

}  // namespace osmia::isa
