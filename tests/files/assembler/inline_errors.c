// An error in asm text points at its statement, and is found only in code that survives.
// RUN: -O2 -c
void f(void) {
  if (sizeof(long) != 8) asm volatile("garbage");
  asm volatile("r0 = r1 + r2");  // expected-error {{invalid instruction}}
  asm volatile(".section .data");  // expected-error {{must return to its function's section}}
  asm volatile(".pushsection .data; .byte 1; .popsection");
}
