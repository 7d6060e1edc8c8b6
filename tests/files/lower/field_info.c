// Questions about a bit-field are answered for the unit that libbpf would choose.
// RUN[little]: -target bpfel --emit=lowered-ir
// RUN[big]: -target bpfeb --emit=lowered-ir
struct flags { long first; short pad; unsigned x : 3; int y : 7; };
#define ASK(kind) __builtin_preserve_field_info(p->y, kind)

int ask(struct flags* p) { return ASK(0) + ASK(1) + ASK(2) + ASK(3) + ASK(4) + ASK(5); }
// CHECK: field_offset("struct flags" 0:3 = 8)
// CHECK: field_size("struct flags" 0:3 = 4)
// CHECK: field_exists("struct flags" 0:3 = 1)
// CHECK: field_signed("struct flags" 0:3 = 1)
// CHECK[little]: field_left_shift("struct flags" 0:3 = 38)
// CHECK[big]: field_left_shift("struct flags" 0:3 = 51)
// CHECK: field_right_shift("struct flags" 0:3 = 57)
