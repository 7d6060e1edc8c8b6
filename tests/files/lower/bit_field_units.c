// A bit-field is accessed in the smallest word that holds it. A store spares ordinary members.
// RUN: --emit=lowered-ir
struct header { unsigned low : 4, high : 4, spread : 20; };
struct shared { char other; unsigned field : 24; };

int one_byte(struct header* p) { return p->high; }
// CHECK-LABEL: @one_byte
// CHECK: load.i32 [%{{[0-9]+}}] size 1

int one_word(struct header* p) { return p->spread; }
// CHECK-LABEL: @one_word
// CHECK: load.i32 [%{{[0-9]+}}] size 4

void beside_a_member(struct shared* p, int x) { p->field = x; }
// CHECK-LABEL: @beside_a_member
// CHECK: store.i32 [%{{[0-9]+}} + 1], %{{[0-9]+}} size 1
// CHECK: store.i32 [%{{[0-9]+}} + 2], %{{[0-9]+}} size 2
