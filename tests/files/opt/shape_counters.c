// RUN: -O2 --emit=ir
#define ROLLED _Pragma("nounroll")
long table[64];

long in_bytes(void) {
  long sum = 0;
  ROLLED for (long i = 0; i < 64; i++) sum += table[i];
  return sum;
}
// CHECK-LABEL: function @in_bytes
// CHECK: branch.i64 {{.*}}, 512
// CHECK-NOT: shift_left

// The verifier never sees `i != n` end.
long ordered(unsigned long n) {
  long sum = 0;
  ROLLED for (unsigned long i = 0; i != n; i++) sum = sum * 3 + i;
  return sum;
}
// CHECK-LABEL: function @ordered
// CHECK: branch.i64 {{greater|less_equal}} %0, %
