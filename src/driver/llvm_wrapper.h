#pragma once

#include <string>
#include <string_view>

#include "target/target.h"

namespace osmia::driver {

// An LLVM module that holds only `assembly`, for builds that pipe -emit-llvm into llc.
std::string wrap_in_llvm_ir(std::string_view assembly, const target::Target& target);

}  // namespace osmia::driver
