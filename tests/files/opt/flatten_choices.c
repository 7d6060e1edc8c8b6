// Rounds that each choose a bit would give the verifier 2^40 paths.
// RUN: -O2 --emit=ir
unsigned long mask_of(const char* text) {
  unsigned long mask = 0;
  _Pragma("nounroll") for (int i = 0; i < 40; i++) mask = mask * 2 + (text[i] == 'x' ? 1 : 0);
  return mask;
}
// CHECK-COUNT-1: branch
// CHECK-NOT: branch
