// The signature tells how values really travel: flattened, or through hidden pointers.
// RUN: --emit=lowered-ir
struct empty {};
struct span { char* start; int length; };
struct large { long words[4]; };

static struct large __attribute__((used))
mixed(struct empty none, struct span span, __int128 wide, struct large large, char narrow) {
  return large;
}
// CHECK: function @mixed(__result: "struct large *", none: "struct empty" registers 0, span: "struct span" registers 2, wide: "__int128" registers 2, large: "struct large *" private_copy, narrow: "char") -> "void"
// CHECK: b0(%0: ptr, %1: ptr, %2: i64, %3: i64, %4: i64, %5: ptr, %6: i32):

static long (*const helper)(int) = (void*)7;
long call_helper(void) { return helper(1); }
// CHECK-LABEL: @call_helper
// CHECK: call.i64 7(i32 1)
