// What moves into a caller moves on from there, and the record then needs no memory at all.
// RUN: -O3 --emit=ir
#define NOINLINE static __attribute__((noinline))
struct large { long words[4], last; };

NOINLINE long inner(const struct large* large) { return large->words[1] * large->last; }
NOINLINE long outer(const struct large* large) { return inner(large) + 1; }
NOINLINE long by_value(struct large copy) { return copy.words[0] * copy.last; }

long use(long a, long b) {
  const struct large local = {{a, b}, a + b};
  return outer(&local) + by_value(local);
}
// CHECK: function @use
// CHECK-NOT: slot
// CHECK-NOT: load
// CHECK: return
// CHECK: function @outer(large_0: "unsigned long", large_last: "long")
// CHECK: function @by_value(copy_0: "unsigned long", copy_last: "long")
// CHECK: function @inner(large_0: "unsigned long", large_last: "long")
