// The verifier allows no arithmetic on a pointer to a map, so the offset goes into the load.
// RUN: -O2 --emit=ir
typedef struct { int counter; } atomic_t;
struct table { long header; atomic_t count; } __attribute__((preserve_access_index));
struct { int (*type)[1]; } map __attribute__((section(".maps")));

int count(void) { return ((struct table*)&map)->count.counter; }
// CHECK-NOT: field_address
// CHECK: load.i32 [@map + field_offset("struct table" 0:1 = 8)]
