// The addresses of labels, in tables, in variables and as offsets.
// test: call=interpret args=0x2110,3 -> 16
// test: call=interpret args=0x2,3 -> 3
// test: call=relative args=0 -> 10
// test: call=relative args=1 -> 20
// test: call=backward args=3 -> 4
#include "../run.h"

PROGRAM(interpret) {
  static const void* const steps[] = {&&increment, &&twice, &&stop, &&stop};
  u32 code = args[0] | 0x20000, value = args[1];
  int left = 5;
#define NEXT() goto *steps[left-- ? (code >>= 4) & 3 : 2]
  goto *steps[code & 3];
increment:
  ++value;
  NEXT();
twice:
  value *= 2;
  NEXT();
stop:
  return value;
}

PROGRAM(relative) {
  static const int offsets[] = {&&first - &&first, &&second - &&first};
  goto *(&&first + offsets[args[0] & 1]);
first:
  return 10;
second:
  return 20;
}

PROGRAM(backward) {
  int count = 0;
again:;
  void* next = count++ < (args[0] & 3) ? &&again : &&done;
  goto *next;
done:
  return count;
}
