#include "codegen/select/constants.h"

#include "support/bits.h"

namespace osmia::codegen {

Temp Constants::number(int64_t value) {
  const bool is_short = fits_signed(value, 32) || (program_.target.has_alu32() && value >> 32 == 0);
  return intern({Constant::Kind::number, static_cast<uint8_t>(is_short ? 1 : 2), false, 0, value});
}

Temp Constants::frame_address(int64_t offset) {
  return intern({Constant::Kind::frame_address, 2, false, 0, offset});
}

// The loader invalidates the address of a map that it was told not to create.
Temp Constants::symbol_address(ir::SymbolId symbol, int64_t offset) {
  const bool is_guarded = !program_.symbols[symbol].is_data;
  return intern({Constant::Kind::symbol_address, 2, is_guarded, symbol.index(), offset});
}

Temp Constants::relocated(ir::RelocationId relocation) {
  using enum types::CoreKind;
  const types::CoreRelocation& record = program_.module.relocations[relocation];
  const bool is_wide = record.kind == type_id_local || record.kind == type_id_target ||
                       record.kind == enum_value_exists || record.kind == enum_value;
  return intern({Constant::Kind::relocated, static_cast<uint8_t>(is_wide ? 2 : 1), true,
                 relocation.index(), static_cast<int64_t>(record.local_value)});
}

Temp Constants::intern(const Constant& constant) {
  const uint64_t owner = uint64_t{constant.index} << 8 | static_cast<uint8_t>(constant.kind);
  Temp& temp = temps_[{owner, constant.number}];
  if (!temp) temp = code_.temps.add(constant);
  return temp;
}

}  // namespace osmia::codegen
