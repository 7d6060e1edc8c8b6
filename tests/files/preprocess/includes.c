// RUN: -E -P -Ipreprocess/inputs/first -Ipreprocess/inputs/second
#define LAYER <layer.h>
#include LAYER
// CHECK: in_first 1
// CHECK-NEXT: in_second 0
#include "inputs/once.h"
#include "inputs/first/../once.h"
// CHECK-NEXT: only_once
#include "inputs/guarded.h"
#include "inputs/guarded.h"
between
#undef GUARD
#include "inputs/guarded.h"
// CHECK-NEXT: guarded
// CHECK-NEXT: between
// CHECK-NEXT: guarded
#include "inputs/half_guarded.h"
#include "inputs/half_guarded.h"
// CHECK-COUNT-2: after_guard
#include "inputs/else_guarded.h"
#include "inputs/else_guarded.h"
// CHECK-NEXT: in_else
