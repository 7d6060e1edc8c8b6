// RUN: -O2 -S
// A program array leads back to the callers of `next`, which is no recursion.
static long (*const tail_call)(void *, void *, int) = (void *)12;
int first(void *), second(void *);
struct { int (*type)[3]; int (*values[2])(void *); } programs __attribute__((section(".maps"))) = {
    .values = {first, second}};

static inline __attribute__((always_inline)) int next(void *context, int index) {
  return tail_call(context, &programs, index);
}
__attribute__((section("tc"))) int first(void *context) { return next(context, 1); }
__attribute__((section("tc"))) int second(void *context) { return next(context, 0); }
// CHECK-NOT: next:
// CHECK: first:
// CHECK-NOT: call next
