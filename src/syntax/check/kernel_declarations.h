#pragma once

#include "kernel/kernel_types.h"
#include "syntax/check/context.h"

namespace osmia::syntax {

// From here on, the kernel's declarations are in force at file scope, as if its header had been
// included at `location`.
void import_kernel_declarations(Context& context, Location location,
                                std::span<const kernel::BtfFile> files,
                                const kernel::Options& options);

}  // namespace osmia::syntax
