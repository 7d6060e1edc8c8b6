// Fields take the place of pointers, as far as the five argument registers allow.
// RUN: -O3 --emit=ir -Rpass=promote -Rpass-missed=promote
#define NOINLINE static __attribute__((noinline))
struct pair { long first, second; };

// expected-remark@+1 {{promoted 'a' of 'five'}} expected-remark@+1 {{promoted 'b' of 'five'}}
NOINLINE long five(const struct pair* a, const struct pair* b, const struct pair* c) {  // expected-remark {{promoted 'c' of 'five' to the 1 value}}
  return a->first * a->second + b->first * b->second + c->first;
}
// CHECK: function @five(a_first: "long", a_second: "long", b_first: "long", b_second: "long", c_first: "long")
// CHECK-NOT: load

// expected-remark@+1 {{promoted 'a' of 'six'}} expected-remark@+1 {{promoted 'b' of 'six'}}
NOINLINE long six(const struct pair* a, const struct pair* b, const struct pair* c) {  // expected-remark {{did not promote 'c' of 'six': 6 values would need more than 5 registers}}
  return a->first * a->second + b->first * b->second + c->first * c->second;
}
// CHECK: function @six(a_first: "long", a_second: "long", b_first: "long", b_second: "long", c: "const struct pair *")

long use(struct pair* p, struct pair* q, struct pair* r) { return five(p, q, r) + six(r, q, p); }
