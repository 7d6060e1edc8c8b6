// Calls that end two paths become one, unless the verifier would lose something.
// RUN: -O2 -g0 -S
static void* (*const lookup)(void*, const void*) = (void*)1;
static long (*const read_kernel)(void*, unsigned, const void*) = (void*)113;
static long (*const read_user)(void*, unsigned, const void*) = (void*)112;
struct { int (*type)[2]; } first __attribute__((section(".maps"))), second __attribute__((section(".maps")));
int put(int);
void fill(void*);
char buffer[16];

void ordinary(int c) { if (c) put(10); else put(20); }
// CHECK-LABEL: ordinary:
// CHECK: call put
// CHECK-NOT: call
int returned(int c) { return c ? put(10) : put(20); }
// CHECK-LABEL: returned:
// CHECK: call put
// CHECK-NOT: call
void different_helpers(int c, void* p) { if (c) read_kernel(buffer, 8, p); else read_user(buffer, 8, p); }
// CHECK-LABEL: different_helpers:
// CHECK-COUNT-2: call 11
void* different_maps(int c, int* key) { return c ? lookup(&first, key) : lookup(&second, key); }
// CHECK-LABEL: different_maps:
// CHECK-COUNT-2: call 1
void different_pointers(int c, void* context) { if (c) fill(context); else fill(buffer); }
// CHECK-LABEL: different_pointers:
// CHECK-COUNT-2: call fill
void different_sizes(int c, void* p) { if (c) read_kernel(buffer, 4, p); else read_kernel(buffer, 8, p); }
// CHECK-LABEL: different_sizes:
// CHECK-COUNT-2: call 113
void same_map(int c, int* key) {
  if (c) { buffer[0] = 1; lookup(&first, key); } else { buffer[3] = 2; lookup(&first, key); }
}
// CHECK-LABEL: same_map:
// CHECK: call 1
// CHECK-NOT: call
