#include "support/large_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdint>
#include <exception>
#include <new>

// AddressSanitizer must be told of the switch. These are null unless it is linked in.
extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** save, const void* bottom,
                                                  std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* save, const void** bottom,
                                                   std::size_t* size);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
}

namespace osmia {
namespace {

// Pages that are never touched cost nothing.
constexpr std::size_t stack_size = std::size_t{128} << 20;
constexpr std::size_t guard_size = std::size_t{64} << 10;

struct Call {
  const std::function<void()>& action;
  std::exception_ptr exception;
};

// makecontext passes only ints.
void enter(uint32_t high, uint32_t low) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Call& call = *reinterpret_cast<Call*>(uint64_t{high} << 32 | low);
  const void* caller_stack = nullptr;
  std::size_t caller_size = 0;
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(nullptr, &caller_stack, &caller_size);
  try {
    call.action();
  } catch (...) {
    call.exception = std::current_exception();
  }
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(nullptr, caller_stack, caller_size);
}

}  // namespace

void run_on_large_stack(const std::function<void()>& action) {
  void* stack = mmap(nullptr, stack_size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) throw std::bad_alloc();
  mprotect(stack, guard_size, PROT_NONE);

  Call call{action};
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack, .ss_size = stack_size};
  callee.uc_link = &caller;
  const auto address = reinterpret_cast<uint64_t>(&call);
  makecontext(&callee, reinterpret_cast<void (*)()>(enter), 2, static_cast<uint32_t>(address >> 32),
              static_cast<uint32_t>(address));

  void* saved = nullptr;
  if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(&saved, stack, stack_size);
  // As swapcontext, about which AddressSanitizer would print a warning in every host program.
  volatile bool has_switched = false;
  getcontext(&caller);
  if (!has_switched) {
    has_switched = true;
    setcontext(&callee);
  }
  if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);

  munmap(stack, stack_size);
  if (call.exception) std::rethrow_exception(call.exception);
}

}  // namespace osmia
