// A conditional load moves only if every caller passes an object that is there, and is set.
// RUN: -O3 --emit=ir
#define NOINLINE static __attribute__((noinline))
struct value { long number; };
struct task { long old_name; } __attribute__((preserve_access_index));

NOINLINE long always_there(const struct value* v, int wanted) { return wanted ? v->number : 3; }
// CHECK: function @always_there(v_number: "long", wanted: "int")
NOINLINE long may_be_unset(const struct value* v, int wanted) { return wanted ? v->number : 3; }
// CHECK: function @may_be_unset(v: "const struct value *", wanted: "int")
NOINLINE long null_checked(const struct value* v) { return v ? v->number : 3; }
// CHECK: function @null_checked(v: "const struct value *")
NOINLINE long bounds_checked(const struct value* v, long room) { return room >= 8 ? v->number : 3; }
// CHECK: function @bounds_checked(v: "const struct value *", room: "long")
NOINLINE long guarded(const struct task* t) {
  return __builtin_preserve_field_info(t->old_name, 2) ? t->old_name : 3;
}
// CHECK: function @guarded(t: "const struct task *")
NOINLINE long after_a_write(const struct value* v, long* other) {
  *other = 1;
  return v->number;
}
// CHECK: function @after_a_write(v: "const struct value *", other: "long *")
NOINLINE long is_volatile(const volatile struct value* v) { return v->number; }
// CHECK: function @is_volatile(v: "const volatile struct value *")

long use(struct value* unknown, long* other, long n) {
  const struct value set = {n};
  struct value unset;
  struct task task = {n};
  if (n > 5) unset.number = n;
  return always_there(&set, n & 1) + may_be_unset(&unset, n > 5) + null_checked(unknown) +
         bounds_checked(unknown, n) + guarded(&task) + after_a_write(unknown, other) + is_volatile(&set);
}
