// Automatic objects get the same values as static ones, however the initializer is written.
// test: call=elided_braces args=5 -> 12350
// test: call=later_wins args=5 -> 590
// test: call=part_of_copy args=5 -> 1500
// test: call=union_switch args=5 -> 5
// test: call=ranges args=5 -> 55170
// test: call=strings args=5 -> 1
// test: call=literal_outlives_expression args=5 -> 12
#include "../run.h"

struct point { int x, y; };
struct line { struct point from, to; };

static int digits(const struct line* line) {
  return line->from.x * 1000 + line->from.y * 100 + line->to.x * 10 + line->to.y;
}

PROGRAM(elided_braces) {
  struct line lines[] = {1, 2, 3, args[0], {.to = 0}};
  return digits(&lines[0]) * 10 + digits(&lines[1]);
}

PROGRAM(later_wins) {
  struct line line = {.to = {7, 8}, .from.y = args[0], .to = {9}};
  return digits(&line);
}

PROGRAM(part_of_copy) {
  struct line source = {{1, 2}, {3, 4}};
  struct { struct line line; } holder = {.line = source, .line.from.y = args[0], .line.to = {}};
  return digits(&holder.line);
}

PROGRAM(union_switch) {
  struct { union { u64 all; u8 low; }; } value = {.all = -1, .low = args[0]};
  return value.all;
}

PROGRAM(ranges) {
  int list[] = {[0 ... 2] = args[0], 7, [2] = 1, [4] = 0};
  return list[0] * 10000 + list[1] * 1000 + list[2] * 100 + list[3] * 10 + list[4];
}

PROGRAM(strings) {
  struct { char exact[2], padded[4], after; } text = {"ab", {"c"}, args[0], .padded[2] = 'd'};
  return text.exact[1] == 'b' && text.padded[1] == 0 && text.padded[2] == 'd' && text.after == 5;
}

static NOINLINE int sum(const int* a, const int* b) { return *a + *b; }

PROGRAM(literal_outlives_expression) {
  const int* first = ({ &(int){args[0]}; });
  const int* second = ({ &(int){7}; });
  return sum(first, second);
}
