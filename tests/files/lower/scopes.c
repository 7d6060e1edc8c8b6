// Blocks and full expressions bound the lives of slots, and calls name the scope they are in.
// RUN: --emit=lowered-ir
struct large { long words[4]; };
void use(void*);
static void take(struct large copy) {}

void scopes(struct large* p) {
  int outer;
  { char first[16]; use(first); }
  { char second[16]; use(second); }
  take(*p);
  use(&outer);
}
// CHECK-LABEL: @scopes
// CHECK-NEXT: scope 1 in 0
// CHECK-NEXT: scope 2 in 0
// CHECK-NEXT: scope 3 in 0
// CHECK: "outer" size 4 align 4{{$}}
// CHECK-NEXT: "first" size 16 align 8 scope 1
// CHECK-NEXT: "second" size 16 align 8 scope 2
// CHECK-NEXT: size 32 align 8 scope 3
// CHECK: call @use(ptr $2) scope 1
// CHECK: call @use(ptr $3) scope 2
// CHECK: call @take(ptr $4) scope 3
// CHECK: call @use(ptr $1){{$}}
