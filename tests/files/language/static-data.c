// RUN: -S -g0 -w
struct point { short x, y; };

struct point elided[] = {1, 2, 3};
// CHECK: .size elided, 8

struct { int count; char rest[]; } flexible = {1, "ab"};
// CHECK: .size flexible, 7

int target[4];
int *addresses[] = {&target[2], target + 1, (int *)((char *)target + 1)};
// CHECK: addresses:
// CHECK: target+8
// CHECK: target+4
// CHECK: target+1
