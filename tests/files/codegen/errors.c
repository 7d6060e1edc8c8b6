// What the target lacks is an error where it is written.
// RUN: -O2 -mcpu=v2 -c
long fetch(long* p) {
  return __sync_fetch_and_add(p, 1);  // expected-error {{atomic addition needs -mcpu=v3 or later}}
}

void narrow(int* p) {
  __sync_fetch_and_or(p, 1);  // expected-error {{32-bit atomic operation needs -mcpu=v3}}
}

void not_constant(int n) {
  asm volatile("r1 = %0" : : "i"(n) : "r1");  // expected-error {{constraint 'i' needs a value}}
}

void crowded(long a, long b) {
  // expected-error@+1 {{operands of this asm do not fit in the registers}}
  asm volatile("r0 = %0; r0 += %1" : : "r"(a), "r"(b) : "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8");
}
