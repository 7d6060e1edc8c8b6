// One chain of members and constant subscripts gives one relocation.
// RUN: --emit=lowered-ir
#define RELOCATABLE __attribute__((preserve_access_index))
struct plain { int x, y; };
struct marked { int x, y; } RELOCATABLE;
typedef struct outer {
  int first;
  int : 8;
  struct outer* next;
  struct plain plain;
  union { struct marked rows[3]; };
  int matrix[2][3];
  int tail[];
} RELOCATABLE outer_t;

int whole(const outer_t* p) { return p->rows[2].y; }
// CHECK-LABEL: @whole
// CHECK: field_offset("outer_t" 0:3:0:2:1 = 44)
// CHECK-NOT: field_offset

int indexed_base(struct marked* p) { return p[2].y; }
// CHECK-LABEL: @indexed_base
// CHECK: field_offset("struct marked" 2:1 = 20)

// A loader cannot parse a negative index, nor one past an array's end.
int before_base(struct marked* p) { return p[-1].y; }
// CHECK-LABEL: @before_base
// CHECK: add.ptr %{{[0-9]+}}, -8
// CHECK-NEXT: field_offset("struct marked" 0:1 = 4)

void* end_of_array(struct outer* p) { return &p->rows[3]; }
// CHECK-LABEL: @end_of_array
// CHECK: field_offset("struct outer" 0:3:0 = 24)
// CHECK-NEXT: add.ptr %{{[0-9]+}}, 24

int flexible(struct outer* p) { return p->tail[5] + p->matrix[1][2]; }
// CHECK-LABEL: @flexible
// CHECK: field_offset("struct outer" 0:5:5 = 92)
// CHECK: field_offset("struct outer" 0:4:1:2 = 68)

int through_pointer(struct outer* p) { return p->next->first; }
// CHECK-LABEL: @through_pointer
// CHECK: field_offset("struct outer" 0:1 = 8)
// CHECK: field_offset("struct outer" 0:0 = 0)

int variable_index(struct outer* p, long i) { return p->rows[i].y; }
// CHECK-LABEL: @variable_index
// CHECK: field_offset("struct outer" 0:3:0 = 24)
// CHECK: mul.i64 %{{[0-9]+}}, 8
// CHECK: field_offset("struct marked" 0:1 = 4)

int unmarked_inner(struct outer* p) { return p->plain.y; }
// CHECK-LABEL: @unmarked_inner
// CHECK: field_offset("struct outer" 0:2 = 16)
// CHECK-NEXT: load.i32 [%{{[0-9]+}} + 4]

int by_builtin(struct outer* p) { return __builtin_preserve_access_index(({ p->plain.y; })); }
// CHECK-LABEL: @by_builtin
// CHECK: field_offset("struct outer" 0:2:1 = 20)

long by_null_pointer(void) { return (long)&((struct marked*)0)->y; }
// CHECK-LABEL: @by_null_pointer
// CHECK: field_address.ptr [0 + field_offset("struct marked" 0:1 = 4)]

struct context { int first; struct marked inner; } RELOCATABLE __attribute__((preserve_static_offset));
int static_offset(struct context* p) { return p->inner.y; }
// CHECK-LABEL: @static_offset
// CHECK-NOT: field_offset
// CHECK: load.i32 [%{{[0-9]+}} + 8]
