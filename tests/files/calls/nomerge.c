// Marked calls stay distinct instructions, each with its own line.
// RUN[ir]: -O2 -g --emit=ir
// RUN[code]: -O2 -g0 -S
int put(int);
int marked(int) __attribute__((nomerge));
[[clang::nomerge]] static int (*const marked_pointer)(int) = put;
static int (*const plain_pointer)(int) = marked;

void on_statements(int c) {
  if (c) [[clang::nomerge]] put(10);
  else __attribute__((nomerge)) put(10);
}
// CHECK-LABEL: on_statements
// CHECK[ir]: no_merge ; line 10
// CHECK[ir]: no_merge ; line 11
// CHECK-COUNT-2[code]: call put

void on_a_compound_statement(int c) {
  [[clang::nomerge]] if (c) put(10); else put(20);
}
// CHECK-LABEL: on_a_compound_statement
// CHECK-COUNT-2: call

void on_a_function(int c) { if (c) marked(10); else marked(10); }
// CHECK-LABEL: on_a_function
// CHECK-COUNT-2: call

void on_a_pointer(int c) { if (c) marked_pointer(10); else (*marked_pointer)(10); }
// CHECK-LABEL: on_a_pointer
// CHECK-COUNT-2: call

void through_a_copy(int c) {
  int (*copy)(int) = marked_pointer;
  if (c) copy(10); else copy(20);
}
// CHECK-LABEL: through_a_copy
// CHECK: call
// CHECK-NOT: call

void indirectly(int c) { if (c) plain_pointer(10); else plain_pointer(20); }
// CHECK-LABEL: indirectly
// CHECK: call
// CHECK-NOT: call

static long (*const helper)(int) __attribute__((nomerge)) = (void*)7;
static inline __attribute__((always_inline)) void wrapper(int* p) { helper(*p); }
void after_inlining(int c, int* p) { if (c) wrapper(p); else wrapper(p); }
// CHECK-LABEL: after_inlining
// CHECK-COUNT-2: call
