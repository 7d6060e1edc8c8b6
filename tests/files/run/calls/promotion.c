// Each way in which a signature changes, with results that show every argument in its place.
// test: call=five_fields args=2,3,5,7,11,13 -> 52
// test: call=six_fields args=2,3,5,7,11,13 -> 184
// test: call=through_two_callers args=4,9 -> 37
// test: call=conditional_read args=6,1 -> 6
// test: call=conditional_read args=6,0 -> 3
// test: call=written_before_the_read args=5 -> 1
// test: call=copy_is_private args=5 -> 605
// test: call=dead_and_constant args=7,8 -> 60
#include "../run.h"

struct pair { long first, second; };
struct large { long words[4]; };

static NOINLINE long five(const struct pair* a, const struct pair* b, const struct pair* c) {
  return a->first * a->second + b->first * b->second + c->first;
}
static NOINLINE long six(const struct pair* a, const struct pair* b, const struct pair* c) {
  return a->first * a->second + b->first * b->second + c->first * c->second;
}
#define PAIRS &(struct pair){args[0], args[1]}, &(struct pair){args[2], args[3]}, &(struct pair){args[4], args[5]}
PROGRAM(five_fields) { return five(PAIRS); }
PROGRAM(six_fields) { return six(PAIRS); }

static NOINLINE long inner(const struct pair* p) { return p->first * p->second; }
static NOINLINE long outer(const struct pair* p) { return inner(p) + 1; }
PROGRAM(through_two_callers) { return outer(&(struct pair){args[0], args[1]}); }

static NOINLINE long if_wanted(const long* p, int is_wanted) { return is_wanted ? *p : 3; }
PROGRAM(conditional_read) { return if_wanted(&(long){args[0]}, args[1]); }

static NOINLINE long write_then_read(const long* read, long* written) {
  *written = 1;
  return *read;
}
PROGRAM(written_before_the_read) {
  long value = args[0];
  return write_then_read(&value, &value);
}

static NOINLINE long change_copy(struct large copy, struct large* original) {
  original->words[1] = 6;
  return copy.words[1];
}
PROGRAM(copy_is_private) {
  struct large large = {{0, args[0]}};
  const long before = change_copy(large, &large);
  return large.words[1] * 100 + before;
}

static NOINLINE int scale(int unused, int value, int factor) { return value * factor; }
PROGRAM(dead_and_constant) { return scale(args[1], args[0], 4) + scale(args[0], args[1], 4); }
