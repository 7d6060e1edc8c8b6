// RUN: -std=gnu23 -fsyntax-only -Wall
constexpr int count = 3;
static_assert(count == 3);
int *nothing = nullptr;
alignas(16) bool flag = true;
static_assert(alignof(long) == 8 && 1'000 == 0b1111101000);

struct repeated { int a; };
struct repeated { int a; };

[[nodiscard, gnu::noinline]] int takes_nothing();
static_assert(__builtin_types_compatible_p(typeof(takes_nothing), int(void)));

int deduces([[maybe_unused]] const long value, int) {
  auto copy = value;
  typeof_unqual(value) other = {};
  copy = other = 1;
  switch (copy) {
    case count:
      other++;
      [[fallthrough]];
    default:
      int after_label = other;
      return after_label;
  }
}
