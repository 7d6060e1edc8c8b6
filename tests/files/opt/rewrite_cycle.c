// The check makes the extension of *p stand for *p, so that stripping it leads back to it.
// RUN: -O2 --emit=ir
int swapped(int* p) { return (long)p >> 14 == *p ? __builtin_bswap16(*p) : 0; }
// CHECK: byte_swap
