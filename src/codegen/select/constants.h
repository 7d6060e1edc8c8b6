#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <utility>

#include "codegen/program.h"
#include "codegen/virtual_code.h"

namespace osmia::codegen {

// Gives equal constants one temp.
class Constants {
 public:
  Constants(const Program& program, VirtualCode& code) : program_(program), code_(code) {}

  Temp number(int64_t value);
  Temp frame_address(int64_t offset);
  Temp symbol_address(ir::SymbolId symbol, int64_t offset);
  Temp relocated(ir::RelocationId relocation);

 private:
  Temp intern(const Constant& constant);

  const Program& program_;
  VirtualCode& code_;
  boost::unordered_flat_map<std::pair<uint64_t, int64_t>, Temp> temps_;
};

}  // namespace osmia::codegen
