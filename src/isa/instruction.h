#pragma once

#include <cstdint>

// BPF machine instructions, as RFC 9669 and the kernel define them.
namespace osmia::isa {

enum class Reg : uint8_t { r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11 };

constexpr Reg frame_pointer = Reg::r10;
constexpr Reg stack_arguments = Reg::r11;
constexpr unsigned slot_size = 8;

// How much of a register an operation uses. A 32-bit result clears the upper half.
enum class Width : uint8_t { w32, w64 };

// How much memory an access touches.
enum class Size : uint8_t { u8 = 0x10, u16 = 0x08, u32 = 0x00, u64 = 0x18 };

constexpr Size size_of(unsigned bytes) {
  return bytes == 1 ? Size::u8 : bytes == 2 ? Size::u16 : bytes == 4 ? Size::u32 : Size::u64;
}

constexpr unsigned bytes_of(Size size) {
  return size == Size::u8 ? 1 : size == Size::u16 ? 2 : size == Size::u32 ? 4 : 8;
}

// The high four bits are the operation; the lowest bit goes into the offset field.
enum class AluOp : uint8_t {
  add = 0x00,
  sub = 0x10,
  mul = 0x20,
  div = 0x30,
  sdiv = 0x31,  // v4
  bit_or = 0x40,
  bit_and = 0x50,
  lsh = 0x60,
  rsh = 0x70,
  mod = 0x90,
  smod = 0x91,  // v4
  bit_xor = 0xa0,
  mov = 0xb0,
  arsh = 0xc0,
};

enum class Condition : uint8_t {
  eq = 0x10,
  gt = 0x20,
  ge = 0x30,
  set = 0x40,  // the operands share a bit; there is no opposite
  ne = 0x50,
  sgt = 0x60,
  sge = 0x70,
  lt = 0xa0,  // this and the following need v2
  le = 0xb0,
  slt = 0xc0,
  sle = 0xd0,
};

// Fetching operations return the old value in their source register, cmpxchg in r0.
enum class AtomicOp : uint16_t {
  add = 0x00,
  bit_or = 0x40,
  bit_and = 0x50,
  bit_xor = 0xa0,
  fetch_add = 0x01,
  fetch_or = 0x41,
  fetch_and = 0x51,
  fetch_xor = 0xa1,
  xchg = 0xe1,
  cmpxchg = 0xf1,
  load_acquire = 0x100,
  store_release = 0x110,
};

// The parts of an opcode.
namespace op {
constexpr uint8_t class_mask = 0x07;
constexpr uint8_t ld = 0, ldx = 1, st = 2, stx = 3, alu32 = 4, jmp = 5, jmp32 = 6, alu64 = 7;
constexpr uint8_t from_register = 0x08;
constexpr uint8_t neg = 0x80, end = 0xd0;
constexpr uint8_t ja = 0x00, call = 0x80, exit = 0x90, jcond = 0xe0;
constexpr uint8_t abs = 0x20, ind = 0x40, mem = 0x60, memsx = 0x80, atomic = 0xc0;
constexpr uint8_t ld_imm64 = 0x18;
}  // namespace op

struct Instruction {
  uint8_t opcode = 0;
  Reg dst = Reg::r0;
  Reg src = Reg::r0;
  int16_t offset = 0;
  int64_t imm = 0;  // only ld_imm64 uses more than 32 bits, and fills two slots

  constexpr unsigned slots() const { return opcode == op::ld_imm64 ? 2 : 1; }
  constexpr bool operator==(const Instruction&) const = default;
};

namespace detail {
constexpr Instruction make(unsigned opcode, Reg dst, Reg src, int offset, int64_t imm) {
  return {static_cast<uint8_t>(opcode), dst, src, static_cast<int16_t>(offset), imm};
}
template <class Enum>
constexpr unsigned bits(Enum value) {
  return static_cast<unsigned>(value);
}
constexpr unsigned alu_class(Width width) { return width == Width::w64 ? op::alu64 : op::alu32; }
constexpr unsigned jump_class(Width width) { return width == Width::w64 ? op::jmp : op::jmp32; }
}  // namespace detail

// Arithmetic. A 64-bit operation sign-extends its immediate.

constexpr Instruction alu(AluOp operation, Width width, Reg dst, Reg src) {
  const unsigned code = detail::bits(operation);
  return detail::make((code & 0xf0) | op::from_register | detail::alu_class(width), dst, src,
                      code & 1, 0);
}
constexpr Instruction alu(AluOp operation, Width width, Reg dst, int32_t imm) {
  const unsigned code = detail::bits(operation);
  return detail::make((code & 0xf0) | detail::alu_class(width), dst, Reg::r0, code & 1, imm);
}
constexpr Instruction mov(Width width, Reg dst, Reg src) {
  return alu(AluOp::mov, width, dst, src);
}
constexpr Instruction mov(Width width, Reg dst, int32_t imm) {
  return alu(AluOp::mov, width, dst, imm);
}
constexpr Instruction neg(Width width, Reg dst) {
  return detail::make(op::neg | detail::alu_class(width), dst, Reg::r0, 0, 0);
}
// v4. Sign-extends the lowest 8, 16 or 32 bits of `src`.
constexpr Instruction movsx(Width width, Reg dst, Reg src, unsigned from_bits) {
  return detail::make(mov(width, dst, src).opcode, dst, src, from_bits, 0);
}
// The byte order instructions take 16, 32 or 64 bits and clear the rest.
constexpr Instruction to_little_endian(Reg dst, unsigned bits) {
  return detail::make(op::end | op::alu32, dst, Reg::r0, 0, bits);
}
constexpr Instruction to_big_endian(Reg dst, unsigned bits) {
  return detail::make(op::end | op::from_register | op::alu32, dst, Reg::r0, 0, bits);
}
// v4.
constexpr Instruction bswap(Reg dst, unsigned bits) {
  return detail::make(op::end | op::alu64, dst, Reg::r0, 0, bits);
}
constexpr Instruction addr_space_cast(Reg dst, Reg src, uint16_t to_space, uint16_t from_space) {
  return detail::make(mov(Width::w64, dst, src).opcode, dst, src, 1,
                      static_cast<int32_t>(uint32_t{to_space} << 16 | from_space));
}
constexpr Instruction ld_imm64(Reg dst, int64_t value) {
  return detail::make(op::ld_imm64, dst, Reg::r0, 0, value);
}

// Memory.

constexpr Instruction load(Size size, Reg dst, Reg base, int16_t offset) {
  return detail::make(op::mem | detail::bits(size) | op::ldx, dst, base, offset, 0);
}
// v4. Sign-extends to 64 bits.
constexpr Instruction load_signed(Size size, Reg dst, Reg base, int16_t offset) {
  return detail::make(op::memsx | detail::bits(size) | op::ldx, dst, base, offset, 0);
}
constexpr Instruction store(Size size, Reg base, int16_t offset, Reg value) {
  return detail::make(op::mem | detail::bits(size) | op::stx, base, value, offset, 0);
}
constexpr Instruction store(Size size, Reg base, int16_t offset, int32_t value) {
  return detail::make(op::mem | detail::bits(size) | op::st, base, Reg::r0, offset, value);
}
constexpr Instruction atomic(AtomicOp operation, Size size, Reg base, int16_t offset, Reg value) {
  return detail::make(op::atomic | detail::bits(size) | op::stx, base, value, offset,
                      detail::bits(operation));
}
// v4.
constexpr Instruction load_acquire(Size size, Reg dst, Reg base, int16_t offset) {
  return atomic(AtomicOp::load_acquire, size, dst, offset, base);
}
// v4.
constexpr Instruction store_release(Size size, Reg base, int16_t offset, Reg value) {
  return atomic(AtomicOp::store_release, size, base, offset, value);
}
// The legacy packet loads take the context in r6, yield r0 and clobber r1 to r5.
constexpr Instruction load_packet(Size size, int32_t offset) {
  return detail::make(op::abs | detail::bits(size) | op::ld, Reg::r0, Reg::r0, 0, offset);
}
constexpr Instruction load_packet(Size size, Reg offset) {
  return detail::make(op::ind | detail::bits(size) | op::ld, Reg::r0, offset, 0, 0);
}

// Control. Offsets count slots from the next instruction; the streamer fills them in.

constexpr Instruction jump(int16_t offset = 0) {
  return detail::make(op::ja | op::jmp, Reg::r0, Reg::r0, offset, 0);
}
// v4.
constexpr Instruction long_jump(int32_t offset = 0) {
  return detail::make(op::ja | op::jmp32, Reg::r0, Reg::r0, 0, offset);
}
// v4.
constexpr Instruction jump_indirect(Reg target) {
  return detail::make(op::ja | op::from_register | op::jmp, target, Reg::r0, 0, 0);
}
constexpr Instruction jump_if(Condition condition, Width width, Reg left, Reg right,
                              int16_t offset = 0) {
  return detail::make(detail::bits(condition) | op::from_register | detail::jump_class(width), left,
                      right, offset, 0);
}
constexpr Instruction jump_if(Condition condition, Width width, Reg left, int32_t right,
                              int16_t offset = 0) {
  return detail::make(detail::bits(condition) | detail::jump_class(width), left, Reg::r0, offset,
                      right);
}
constexpr Instruction may_goto(int16_t offset = 0) {
  return detail::make(op::jcond | op::jmp, Reg::r0, Reg::r0, offset, 0);
}
constexpr Instruction call_helper(int32_t number) {
  return detail::make(op::call | op::jmp, Reg::r0, Reg::r0, 0, number);
}
constexpr Instruction call_relative(int32_t offset) {
  return detail::make(op::call | op::jmp, Reg::r0, Reg::r1, 0, offset);
}
constexpr Instruction call_indirect(Reg target) {
  return detail::make(op::call | op::from_register | op::jmp, target, Reg::r0, 0, 0);
}
constexpr Instruction exit() { return detail::make(op::exit | op::jmp, Reg::r0, Reg::r0, 0, 0); }

// The parts of a conditional jump.
constexpr Condition condition_of(const Instruction& jump) {
  return static_cast<Condition>(jump.opcode & 0xf0);
}
constexpr Instruction with_condition(Instruction jump, Condition condition) {
  jump.opcode = (jump.opcode & 0x0f) | detail::bits(condition);
  return jump;
}
constexpr bool is_jump32(const Instruction& jump) {
  return (jump.opcode & op::class_mask) == op::jmp32;
}

// Whether control never reaches the next instruction from one with this opcode.
constexpr bool ends_flow(uint8_t opcode) {
  return opcode == jump().opcode || opcode == long_jump().opcode || opcode == exit().opcode ||
         opcode == jump_indirect(Reg::r0).opcode;
}

}  // namespace osmia::isa
