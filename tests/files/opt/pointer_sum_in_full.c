// Only half of the sum is used, but the verifier needs bounds for all of what a pointer gains.
// RUN: -O2 --emit=ir
int total;
long fill(char*);

void append(char* start) {
  char* end = start;
  const unsigned length = fill(end);
  if (length <= 256) end += length;
  total = end - start;
}
// CHECK-LABEL: function @append
// CHECK: zero_extend
// CHECK-NEXT: add.ptr
