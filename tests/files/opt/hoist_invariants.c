// RUN: -O2 --emit=ir
#define ROLLED _Pragma("nounroll")
unsigned limit, table[64];

unsigned hoisted(unsigned x) {
  unsigned sum = 0;
  ROLLED for (int i = 0; i < 64; i++) sum += table[i] & (x * 33 + limit);
  return sum;
}
// CHECK-LABEL: function @hoisted
// CHECK: mul.i32 %0, 33
// CHECK: load.i32 [@limit]
// CHECK: branch

// The verifier would not know the bound of a product that was made before the check.
unsigned below_its_check(unsigned long x) {
  unsigned sum = 0;
  ROLLED for (int i = 0; i < 64; i++) sum += table[i] && x < 21 ? table[x * 3] : 1;
  return sum;
}
// CHECK-LABEL: function @below_its_check
// CHECK: branch.i64 {{.*}} %0, 21
// CHECK: mul

void may_be_overwritten(unsigned* out) {
  ROLLED for (int i = 0; i < 64; i++) out[i] = limit;
}
// CHECK-LABEL: function @may_be_overwritten
// CHECK: branch
// CHECK: load.i32 [@limit]
