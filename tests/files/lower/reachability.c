// Only what the visible and used definitions reach is lowered, and no arm of a false constant.
// RUN: --emit=lowered-ir
extern void missing(void);
static int unreached(void) { return 1; }
static int only_in_dead_arm(void) { return 2; }
static int reached(void) { return 3; }
static int kept __attribute__((used));

int root(void) {
  if (sizeof(int) == 2) missing();
  switch (1) {
    case 0: return only_in_dead_arm();
  }
  return 0 && only_in_dead_arm() ? only_in_dead_arm() : reached();
}
// CHECK-NOT: {{missing|unreached|only_in_dead_arm}}
// CHECK: function @root
// CHECK-NOT: {{missing|unreached|only_in_dead_arm}}
// CHECK: function @reached
// CHECK-NOT: {{missing|unreached|only_in_dead_arm}}
// CHECK: variable @kept
// CHECK-NOT: {{missing|unreached|only_in_dead_arm}}
