#pragma once

#include "codegen/analyzed.h"
#include "codegen/program.h"

namespace osmia::codegen {

// The kernel rewrites an access for the kind of its pointer, and a helper call for its map. These
// are equal for two instructions if one could stand for both.
class Specializations {
 public:
  Specializations(const Program& program, const Analyzed& function)
      : program_(program), function_(function.body), is_program_(function.is_program) {}

  uint64_t of_access(ir::Value access) const;
  uint64_t of_call(ir::Value call) const;

 private:
  ir::Value root_of(ir::Value pointer) const;
  uint64_t kind_of(ir::Value pointer) const;

  const Program& program_;
  const ir::Function& function_;
  bool is_program_;
};

}  // namespace osmia::codegen
