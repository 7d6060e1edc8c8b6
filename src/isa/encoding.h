#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "isa/instruction.h"
#include "support/byte_order.h"

namespace osmia::isa {

// Where the fields lie in an instruction's first slot.
constexpr unsigned offset_field = 2;
constexpr unsigned imm_field = 4;

// Appends the instruction's one or two slots.
inline void encode(const Instruction& instruction, ByteOrder order, std::string& out) {
  const auto dst = static_cast<unsigned>(instruction.dst);
  const auto src = static_cast<unsigned>(instruction.src);
  char slots[2 * slot_size] = {};
  slots[0] = static_cast<char>(instruction.opcode);
  slots[1] = static_cast<char>(order.big_endian ? dst << 4 | src : src << 4 | dst);
  order.store(slots + offset_field, instruction.offset, 2);
  order.store(slots + imm_field, instruction.imm, 4);
  order.store(slots + slot_size + imm_field, instruction.imm >> 32, 4);
  out.append(slots, instruction.slots() * slot_size);
}

// The instruction at the start of `bytes`, unless encoding it would give other bytes.
std::optional<Instruction> decode(std::string_view bytes, ByteOrder order);

}  // namespace osmia::isa
