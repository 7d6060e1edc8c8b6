// After the comparison, an extension stands for its own operand. Folding masks must still end.
// RUN: -O2 -S -g0
unsigned check(unsigned* word, unsigned long* wanted) {
  const unsigned x = *wanted * 3;
  if (x != wanted[1]) return 1;
  return x & ~0x400000;
}
// CHECK: check:
// CHECK: exit
