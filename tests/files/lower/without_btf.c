// -g0 takes the attribute's effect away, and makes the builtins errors.
// RUN: -g0 --emit=lowered-ir
// RUN[builtin]: -g0 -DBUILTIN --emit=lowered-ir
struct marked { int x, y; } __attribute__((preserve_access_index));

int member(struct marked* p) { return p->y; }
// CHECK-NOT: field_offset

#ifdef BUILTIN
int exists(struct marked* p) {
  return __builtin_preserve_field_info(p->y, 2);  // expected-error[builtin] {{need BTF}}
}
#endif
