// A check reaches a value that has been on the stack.
#include "cases.h"

#define EIGHT(each) each(0) each(1) each(2) each(3) each(4) each(5) each(6) each(7)
#define DECLARE(n) const u32 v##n = skb->mark + n * skb->priority;
#define CHECK(n) if (v##n >= 26) return -n;
#define CALL(n) bpf_ktime_get_ns();
#define USE(n) sum = sum * 3 + text[v##n];
#define CHECK_CALL_USE(n) CHECK(n) CALL(n) USE(n)
#define USE_IF_VALID(n) if (v##n < 26) { CALL(n) USE(n) }

CASE(checked_before_calls) {
  u32 sum = 0;
  EIGHT(DECLARE) EIGHT(CHECK) CALL(0) EIGHT(USE)
  return sum;
}

CASE(checked_between_calls) {
  u32 sum = 0;
  EIGHT(DECLARE) CALL(0) EIGHT(CHECK) CALL(0) EIGHT(USE)
  return sum;
}

CASE(checked_one_by_one) {
  u32 sum = 0;
  EIGHT(DECLARE) CALL(0) EIGHT(CHECK_CALL_USE) EIGHT(USE)
  return sum;
}

CASE(checked_on_one_path) {
  u32 sum = 0;
  EIGHT(DECLARE) EIGHT(USE_IF_VALID) EIGHT(USE_IF_VALID)
  return sum;
}

CASE(checked_before_a_loop) {
  u32 sum = 0;
  EIGHT(DECLARE) CALL(0) EIGHT(CHECK)
  for (int i = 0; i < 12; i++) { CALL(0) EIGHT(USE) }
  return sum;
}

#define LOOK_UP(n) struct entry* e##n = find(n & 3);
#define REQUIRE(n) if (!e##n) return -1;
#define COUNT(n) sum += ++e##n->words[n];
CASE(pointers_that_may_be_null) {
  u32 sum = 0;
  EIGHT(LOOK_UP) EIGHT(REQUIRE) CALL(0) EIGHT(COUNT)
  return sum;
}

// test: call=checked_before_calls mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 344392
// test: call=checked_before_calls mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=checked_between_calls mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 344392
// test: call=checked_between_calls mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=checked_one_by_one mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -2035066992
// test: call=checked_one_by_one mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=checked_on_one_path mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -2035066992
// test: call=checked_on_one_path mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=checked_before_a_loop mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> -89818784
// test: call=checked_before_a_loop mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 0
// test: call=pointers_that_may_be_null mark=7 priority=2 packet=00*12,88b5,0305,09*24 -> 8
// test: call=pointers_that_may_be_null mark=42 priority=1 packet=00*12,88b5,0305,09*24 -> 16
