// At -O2 the program must not grow, so loads are not copied into many callers.
// RUN[O2]: -O2 --emit=ir -Rpass-missed=promote
// RUN[O3]: -O3 --emit=ir -Rpass-missed=promote
#define NOINLINE static __attribute__((noinline))
struct point { int x, y, z; };

NOINLINE int once(const struct point* p) { return p->x * p->y; }
// CHECK: function @once(p_x: "int", p_y: "int")

NOINLINE int often(const struct point* p) {  // expected-remark[O2] {{the program would grow}}
  return p->x * p->y * p->z;
}
// CHECK[O2]: function @often(p: "const struct point *")
// CHECK[O3]: function @often(p_x: "int", p_y: "int", p_z: "int")

int use(struct point* a, struct point* b, struct point* c) {
  return once(a) + often(a) + often(b) + often(c);
}
