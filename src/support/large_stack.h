#pragma once

#include <functional>

namespace osmia {

// Calls `action` on this thread, on a stack that the deepest input allowed cannot overflow. The
// caller's own may be small. Exceptions pass through.
void run_on_large_stack(const std::function<void()>& action);

}  // namespace osmia
