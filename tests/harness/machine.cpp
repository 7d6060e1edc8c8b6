#include "harness/machine.h"

#include <algorithm>

#include "harness/arithmetic.h"
#include "harness/runner.h"
#include "isa/forms.h"
#include "support/bits.h"
#include "support/format.h"

namespace osmia::harness {
namespace {

namespace op = isa::op;
using isa::Instruction;
using isa::Reg;
using isa::slot_size;
using target::Cpu;

constexpr std::size_t max_depth = 10'000;

unsigned class_of(const Instruction& instruction) { return instruction.opcode & op::class_mask; }
unsigned operation_of(const Instruction& instruction) { return instruction.opcode & 0xf0; }
unsigned mode_of(const Instruction& instruction) { return instruction.opcode & 0xe0; }

// Kernels have always had 32-bit arithmetic and stores of immediates, so those pass at any level.
Cpu first_cpu_with(const Instruction& instruction) {
  const unsigned operation = operation_of(instruction);
  switch (class_of(instruction)) {
    case op::alu32:
    case op::alu64: {
      const bool is_cast = operation == 0xb0 && instruction.offset == 1;
      const bool is_swap = instruction.opcode == isa::bswap(Reg::r0, 16).opcode;
      return is_swap || (instruction.offset != 0 && !is_cast) ? Cpu::v4 : Cpu::v1;
    }
    case op::jmp32: return operation == op::ja ? Cpu::v4 : Cpu::v3;
    case op::jmp: return operation >= 0xa0 && operation <= 0xd0 ? Cpu::v2 : Cpu::v1;
    case op::ldx: return mode_of(instruction) == op::memsx ? Cpu::v4 : Cpu::v1;
    case op::stx: return instruction.imm >= 0x100 ? Cpu::v4 : Cpu::v1;
    default: return Cpu::v1;
  }
}

bool is_spelled(Instruction instruction) {
  if (instruction.opcode == isa::call_helper(0).opcode) instruction.src = Reg::r0;
  return isa::find_form(instruction) != nullptr;
}

}  // namespace

uint64_t Machine::call(uint64_t function, Arguments arguments) {
  const std::size_t depth = frames_.size();
  if (depth == 0) steps_ = 0;
  poison(0, 5);
  std::copy_n(arguments.begin(), std::min<std::size_t>(arguments.size(), 5), &registers_[1]);
  enter(function);
  while (frames_.size() > depth) step();
  return registers_[0];
}

std::string Machine::describe_state() const {
  std::string text = "in " + image_.describe(current_) + "\n ";
  for (std::size_t i = 0; i < registers_.size(); ++i)
    text += format(" r{}={:#x}", i, registers_[i]);
  return text;
}

void Machine::set(Reg which, uint64_t value) {
  if (which == isa::frame_pointer) throw Fault("write to the frame pointer");
  reg(which) = value;
}

void Machine::poison(int first, int last) {
  for (int i = first; i <= last; ++i) registers_[i] = memory_.garbage();
}

void Machine::check_section(const Code& code) {
  if (code.slots.empty()) throw Fault("call to undefined function " + code.name);
  if (std::find(checked_.begin(), checked_.end(), &code) != checked_.end()) return;
  checked_.push_back(&code);
  for (std::size_t slot = 0; slot < code.slots.size(); slot += code.slots[slot].slots()) {
    const Instruction& instruction = code.slots[slot];
    if (is_spelled(instruction) && first_cpu_with(instruction) <= target_.cpu) continue;
    throw Fault(format("'{}' at {} of {} is not an instruction of v{}", isa::to_string(instruction),
                       slot, code.name, static_cast<int>(target_.cpu)));
  }
}

void Machine::jump_to(uint64_t address) {
  next_ = address;
  if (address == 0) return;
  code_ = &image_.code_at(address);
  check_section(*code_);
}

void Machine::call_function(uint64_t function) {
  if (!library || function == 0 || !image_.code_at(function).slots.empty()) return enter(function);
  registers_[0] = library(image_.code_at(function).name, {&registers_[1], 5});
  poison(1, 5);
}

void Machine::enter(uint64_t function) {
  if (frames_.size() == max_depth) throw Fault("calls nest too deeply");
  const uint64_t size = align_up(target_.stack_limit, 8);
  if (frames_.size() == stacks_.size()) {
    stacks_.push_back(memory_.add(format("stack frame {}", stacks_.size()), std::string(size, '\0'),
                                  Access::none));
  }
  const uint64_t stack = stacks_[frames_.size()];
  Frame& frame = frames_.emplace_back(Frame{next_});
  std::copy_n(&registers_[6], frame.saved.size(), frame.saved.begin());
  memory_.recycle(stack, Access::write);
  reg(isa::frame_pointer) = stack + size;
  poison(0, 0);
  poison(6, 9);
  if (function == 0) throw Fault("call to a null function");
  jump_to(function);
}

void Machine::leave() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  memory_.recycle(stacks_[frames_.size()], Access::none);
  std::copy(frame.saved.begin(), frame.saved.end(), &registers_[6]);
  poison(1, 5);
  jump_to(frame.return_address);
}

void Machine::step() {
  if (++steps_ > max_steps) throw Fault("the program does not end");
  const uint64_t slot = Memory::offset_of(next_) / slot_size;
  if (slot >= code_->slots.size()) throw Fault("execution left section " + code_->name);
  const Instruction& instruction = code_->slots[slot];
  current_ = next_;
  next_ += instruction.slots() * slot_size;

  const uint64_t a = reg(instruction.dst);
  const uint64_t b =
      instruction.opcode & op::from_register ? reg(instruction.src) : instruction.imm;
  switch (class_of(instruction)) {
    case op::alu32:
    case op::alu64: return set(instruction.dst, calculate(instruction, a, b));
    case op::jmp:
    case op::jmp32: return branch(instruction, a, b);
    default: return access(instruction);
  }
}

uint64_t Machine::calculate(const Instruction& instruction, uint64_t a, uint64_t b) const {
  const bool is_wide = class_of(instruction) == op::alu64;
  const unsigned bits = is_wide ? 64 : 32;
  const unsigned code = operation_of(instruction);
  if (code == op::neg) return -a & low_bits(bits);
  if (code == op::end) {
    const bool to_big_endian = (instruction.opcode & op::from_register) != 0;
    const bool swaps = is_wide || to_big_endian != target_.big_endian;
    return swaps ? __builtin_bswap64(a) >> (64 - instruction.imm) : a & low_bits(instruction.imm);
  }
  const auto plain = static_cast<isa::AluOp>(code);
  if (plain == isa::AluOp::mov) {
    return (instruction.offset >= 8 ? sign_extend(b, instruction.offset) : b) & low_bits(bits);
  }
  if (!(instruction.opcode & op::from_register)) {
    const bool shifts =
        plain == isa::AluOp::lsh || plain == isa::AluOp::rsh || plain == isa::AluOp::arsh;
    const bool divides = plain == isa::AluOp::div || plain == isa::AluOp::mod;
    if ((shifts && b >= bits) || (divides && b == 0))
      throw Fault("the verifier refuses this immediate");
  }
  const auto operation = static_cast<isa::AluOp>(code | instruction.offset);
  return is_wide ? compute<uint64_t>(operation, a, b) : compute<uint32_t>(operation, a, b);
}

void Machine::branch(const Instruction& instruction, uint64_t a, uint64_t b) {
  const bool is_wide = class_of(instruction) == op::jmp;
  const bool is_indirect = (instruction.opcode & op::from_register) != 0;
  switch (operation_of(instruction)) {
    case op::ja:
      if (is_indirect) return jump_to(a);
      next_ += (is_wide ? instruction.offset : instruction.imm) * int64_t{slot_size};
      return;
    case op::exit: return leave();
    case op::jcond: return;  // may_goto's budget never runs out
    case op::call: break;
    default: {
      const auto condition = static_cast<isa::Condition>(operation_of(instruction));
      const bool is_taken =
          is_wide ? holds<uint64_t>(condition, a, b) : holds<uint32_t>(condition, a, b);
      if (is_taken) next_ += instruction.offset * int64_t{slot_size};
      return;
    }
  }
  if (is_indirect) return call_function(a);
  if (instruction.src == Reg::r0) {
    const std::vector<uint64_t> arguments(&registers_[1], &registers_[6]);
    registers_[0] = helper_(instruction.imm, arguments);
    return poison(1, 5);
  }
  const auto linked = code_->callees.find(Memory::offset_of(current_) / slot_size);
  call_function(linked != code_->callees.end() ? linked->second
                                               : next_ + instruction.imm * slot_size);
}

uint64_t Machine::address(Reg base, int16_t offset, unsigned size) {
  const uint64_t address = reg(base) + offset;
  if (address % size != 0 && Memory::region_of(address) == Memory::region_of(registers_[10])) {
    throw Fault("misaligned stack access");
  }
  return address;
}

void Machine::access(const Instruction& instruction) {
  const unsigned size = isa::bytes_of(static_cast<isa::Size>(instruction.opcode & 0x18));
  const auto [opcode, dst, src, offset, imm] = instruction;
  if (opcode == op::ld_imm64) return set(dst, imm);
  switch (mode_of(instruction) | class_of(instruction)) {
    case op::abs | op::ld: return load_from_packet(imm, size);
    case op::ind | op::ld: return load_from_packet(static_cast<int32_t>(reg(src) + imm), size);
    case op::mem | op::ldx: {
      const uint64_t from = address(src, offset, size);
      const uint64_t value = memory_.load(from, size);
      if (from == packet.start_field) return set(dst, packet.start);
      return set(dst, from == packet.end_field ? packet.end : value);
    }
    case op::memsx | op::ldx:
      return set(dst, sign_extend(memory_.load(address(src, offset, size), size), 8 * size));
    case op::mem | op::st: return memory_.store(address(dst, offset, size), size, imm);
    case op::mem | op::stx: return memory_.store(address(dst, offset, size), size, reg(src));
    case op::atomic | op::stx: return run_atomic(instruction, size);
    default: throw Fault("jump into an instruction");
  }
}

// A load past the end returns zero from the function.
void Machine::load_from_packet(uint64_t offset, unsigned size) {
  const uint64_t from = packet.start + offset;
  const bool is_inside = memory_.allows(from, size, Access::read);
  registers_[0] = is_inside ? ByteOrder{true}.load(memory_.at(from, size, Access::read), size) : 0;
  poison(1, 5);
  if (!is_inside) leave();
}

void Machine::run_atomic(const Instruction& instruction, unsigned size) {
  using isa::AtomicOp;
  const auto [opcode, dst, src, offset, imm] = instruction;
  const auto operation = static_cast<AtomicOp>(imm);
  const uint64_t place = reg(operation == AtomicOp::load_acquire ? src : dst) + offset;
  if (place % size != 0) throw Fault("misaligned atomic access");
  const uint64_t old = memory_.load(place, size);
  switch (operation) {
    case AtomicOp::load_acquire: return set(dst, old);
    case AtomicOp::store_release: return memory_.store(place, size, reg(src));
    case AtomicOp::cmpxchg:
      if (old == (registers_[0] & low_bits(8 * size))) memory_.store(place, size, reg(src));
      return set(Reg::r0, old);
    case AtomicOp::xchg: memory_.store(place, size, reg(src)); break;
    default:
      memory_.store(place, size, compute(static_cast<isa::AluOp>(imm & 0xf0), old, reg(src)));
  }
  if (imm & 1) set(src, old);
}

}  // namespace osmia::harness
