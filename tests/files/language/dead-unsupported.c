// What BPF cannot do is no error where it never runs.
// RUN: --emit=ir
typedef int quad __attribute__((vector_size(16)));
_Complex double declared_only(quad);
_Static_assert(sizeof(quad) == 16 && sizeof(_Complex float) == 8, "");

static inline int never_called(int n, ...) {
  __builtin_va_list list;
  char buffer[n];
  __builtin_va_start(list, n);
  return __builtin_va_arg(list, int) + buffer[0];
}

int build_check(int broken) {
  (void)sizeof(char[1 - 2 * !!broken]);
  return 0;
}
