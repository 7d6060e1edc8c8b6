#pragma once

#include <string>

#include "ir/module.h"

namespace osmia {
class Sources;
}  // namespace osmia

namespace osmia::ir {

// The text form that docs/ir.md describes. Dead symbols, unreachable blocks and unused slots are
// left out, and the rest is numbered in order of appearance. With `sources`, instructions carry
// their line numbers as comments.
std::string print(const Module& module, const Sources* sources = nullptr);

// A body alone, without braces. It need not be well formed.
std::string print(const Module& module, const Function& function);

}  // namespace osmia::ir
