#pragma once

#include <string>
#include <string_view>

#include "ir/module.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "support/name_table.h"
#include "support/workers.h"
#include "target/target.h"
#include "types/type_table.h"

namespace osmia::opt {

// Every level runs the passes that a program needs in order to load.
enum class Level : uint8_t { none, size, standard, aggressive };

struct Options {
  Level level = Level::standard;
  // -fno-inline: only `always_inline` functions, and those that cannot be called, are inlined.
  bool inlines_unasked = true;
  bool unrolls_unasked = true;
  bool signed_sums_wrap = false;  // -fwrapv
  // A pass, or "all". The IR that it leaves is appended to `printed`.
  std::string_view print_after;
  std::string* printed = nullptr;
};

struct Environment {
  const target::Target& target;
  const Options& options;
  Arena& arena;
  NameTable& names;
  types::TypeTable& types;
  Diagnostics& diagnostics;
  Workers& workers;
};

// Leaves the module in the form that code generation takes, or reports why that cannot be done.
void optimize(ir::Module& module, const Environment& environment);

bool is_pass(std::string_view name);
void run_pass(std::string_view name, ir::Module& module, const Environment& environment);

}  // namespace osmia::opt
