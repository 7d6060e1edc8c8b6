// Nothing follows a trap or a call that does not return.
// RUN: --emit=lowered-ir
__attribute__((noreturn)) void stop(void);
void after(void);

int falls_off(int x) {
  if (x == 1) { __builtin_trap(); after(); }
  if (x == 2) { stop(); after(); }
}  // expected-warning {{does not return a value}}
// CHECK: call @__bpf_trap()
// CHECK-NEXT: unreachable
// CHECK: call @stop()
// CHECK-NEXT: unreachable
// CHECK: return.i32 undefined
// CHECK: function @__bpf_trap() -> "void" section ".ksyms"
// CHECK-NOT: @after
