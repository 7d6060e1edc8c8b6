// A helper that sets every byte of a temporary can fill the field that it is copied to.
// RUN: -O2 --emit=ir
static long (*const read_kernel)(void*, unsigned, const void*) = (void*)113;
static long (*const read_string)(void*, unsigned, const void*) = (void*)115;
#define READ(how, from) ({ int value = 0; how(&value, sizeof value, from); value; })
struct { int first, second; } event;

void filled(void* from) { event.second = READ(read_kernel, from); }
// CHECK-LABEL: function @filled
// CHECK-NOT: slot
// CHECK: call

// This one leaves the bytes after the string alone.
void filled_in_part(void* from) { event.second = READ(read_string, from); }
// CHECK-LABEL: function @filled_in_part
// CHECK: slot

// Helpers refuse to write to a context.
void into_the_unknown(int* field, void* from) { *field = READ(read_kernel, from); }
// CHECK-LABEL: function @into_the_unknown
// CHECK: slot
