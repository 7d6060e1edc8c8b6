// A load takes along its bounds, alignment, address space, relocation and line.
// RUN: -O3 -g --emit=ir
#define NOINLINE static __attribute__((noinline))
struct task { long state; int pid; } __attribute__((preserve_access_index));
struct plain { int first, second; };
struct large { long words[3]; };
typedef struct plain __attribute__((address_space(1))) arena_plain;

NOINLINE int member(const struct plain* p) { return p->second; }
NOINLINE int arithmetic(const int* p) { return p[3]; }
NOINLINE int relocated(const struct task* t) { return t->pid; }
NOINLINE int in_arena(arena_plain* p) { return p->second; }
NOINLINE long part(struct large copy) { return copy.words[2]; }

int use_member(struct plain* p) { return member(p); }
// CHECK-LABEL: function @use_member
// CHECK: load.i32 [%0 + 4] size 4 align 4 in_bounds ; line 9

int use_arithmetic(int* p) { return arithmetic(p); }
// CHECK-LABEL: function @use_arithmetic
// CHECK: load.i32 [%0 + 12] size 4 align 4 ; line 10

int use_relocated(struct task* t) { return relocated(t); }
// CHECK-LABEL: function @use_relocated
// CHECK: load.i32 [%0 + field_offset("struct task" 0:1 = 8)] size 4 align 8 in_bounds ; line 11

int use_in_arena(arena_plain* p) { return in_arena(p); }
// CHECK-LABEL: function @use_in_arena
// CHECK: %1 = cast_address_space
// CHECK: load.i32 [%1 + 4] size 4 align 4 in_bounds ; line 12

long use_part(struct large* p) { return part(*p); }
// CHECK-LABEL: function @use_part
// CHECK: load.i64 [%0 + 16] size 8 align 8 in_bounds
