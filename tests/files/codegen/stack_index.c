// An index is added to r10, and the access adds the place of the array.
// RUN: -O2 -g0 -S
static long (*const read_kernel)(void*, unsigned, const void*) = (void*)113;

int pick(const void* from, unsigned long index) {
  unsigned char bytes[16];
  read_kernel(bytes, sizeof bytes, from);
  return bytes[index & 15];
}
// CHECK: += r10
// CHECK-NEXT: = *(u8 *)({{r[0-9]}} - 16)
