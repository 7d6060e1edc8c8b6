// RUN: -O2 --emit=ir
#define ROLLED _Pragma("nounroll")
struct rule {
  long key, value, hits;
} rules[48];

long stepped(long key, unsigned count) {
  ROLLED for (unsigned i = 0; i < 48 && i < count; i++) {
    if (rules[i].key == key) return rules[i].value;
  }
  return 0;
}
// CHECK-LABEL: function @stepped
// CHECK-NOT: mul
// CHECK: add.ptr {{%[0-9]+}}, 24

// The verifier allows no arithmetic on a pointer that may still be null.
long maybe_null(struct rule* table, unsigned count) {
  long sum = 0;
  ROLLED for (unsigned i = 0; i < 48 && i < count; i++) sum += table ? table[i].value : i;
  return sum;
}
// CHECK-LABEL: function @maybe_null
// CHECK: mul
