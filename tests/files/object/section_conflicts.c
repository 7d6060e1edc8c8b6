// RUN: -O2 -c
int one __attribute__((section(".bss.x"))) = 1;  // expected-error {{'one' cannot be in section '.bss.x', which holds only zeros}}
