// -S shows the line that each run of instructions came from, and quotes names that are keywords.
// RUN: -O2 -S
int r1;
int get(void) {
  return r1;
}
// CHECK: get:
// CHECK-NEXT: # source_comments.c:5: return r1;
// CHECK-NEXT: = "r1" ll
// CHECK: BTF_KIND_VAR
