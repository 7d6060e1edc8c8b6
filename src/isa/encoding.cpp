#include "isa/encoding.h"

#include "support/bits.h"

namespace osmia::isa {

std::optional<Instruction> decode(std::string_view bytes, ByteOrder order) {
  if (bytes.size() < slot_size) return std::nullopt;
  const char* slot = bytes.data();
  const auto high = static_cast<Reg>(slot[1] >> 4 & 15);
  const auto low = static_cast<Reg>(slot[1] & 15);
  Instruction instruction{static_cast<uint8_t>(slot[0]), order.big_endian ? high : low,
                          order.big_endian ? low : high,
                          static_cast<int16_t>(order.load(slot + offset_field, 2)),
                          sign_extend(order.load(slot + imm_field, 4), 32)};
  if (instruction.slots() == 1) return instruction;

  const char* second = slot + slot_size;
  if (bytes.size() < 2 * slot_size || order.load(second, imm_field) != 0) return std::nullopt;
  instruction.imm = order.load(second + imm_field, 4) << 32 | order.load(slot + imm_field, 4);
  return instruction;
}

}  // namespace osmia::isa
