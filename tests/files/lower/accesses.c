// An access keeps its constant offset, its alignment, and whether it is sure to be in bounds.
// RUN: -w --emit=lowered-ir
struct record { long first; short row[4]; char bytes[8]; };
struct __attribute__((packed)) packed { char tag; int value; };

int member(struct record* p) { return p->row[3]; }
// CHECK-LABEL: @member
// CHECK: load.i32 [%{{[0-9]+}} + 14] size 2 align 2 in_bounds
// CHECK-NEXT: sign_extend.i32

int past_the_array(struct record* p) { return p->row[4]; }
// CHECK-LABEL: @past_the_array
// CHECK: load.i32 [%{{[0-9]+}} + 16] size 2 align 8{{$}}

int variable(struct record* p, long i) { return p->row[i]; }
// CHECK-LABEL: @variable
// CHECK: mul.i64 %{{[0-9]+}}, 2
// CHECK-NEXT: add.ptr
// CHECK-NEXT: load.i32 [%{{[0-9]+}} + 8] size 2 align 2{{$}}

int unaligned(struct packed* p) { return p->value; }
// CHECK-LABEL: @unaligned
// CHECK: load.i32 [%{{[0-9]+}} + 1] size 4 align 1 in_bounds

// As in clang, a member's alignment is believed over a cast's.
int punned(struct record* p) { return *(volatile int*)&p->bytes[2]; }
// CHECK-LABEL: @punned
// CHECK: load.i32 [%{{[0-9]+}} + 18] size 4 align 2 volatile

int arena(struct record __attribute__((address_space(1)))* p) { return p->row[0]; }
// CHECK-LABEL: @arena
// CHECK: cast_address_space.ptr %{{[0-9]+}} from 1 to 0
// CHECK-NEXT: load.i32 [%{{[0-9]+}} + 8]
