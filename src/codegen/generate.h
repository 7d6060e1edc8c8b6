#pragma once

#include <string>

#include "assembler/streamer.h"
#include "ir/module.h"
#include "support/diagnostics.h"
#include "support/workers.h"
#include "target/target.h"

namespace osmia::codegen {

struct Options {
  Workers& workers;
  // -fstack-usage: a line for each function is appended.
  std::string* stack_usage = nullptr;
};

// Emits an optimized module: its data, its file-scope asm and its functions.
void generate(const ir::Module& module, const target::Target& target, const Options& options,
              Diagnostics& diagnostics, assembler::Streamer& streamer);

}  // namespace osmia::codegen
