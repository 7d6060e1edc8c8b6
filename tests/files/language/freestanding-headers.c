// RUN: -fsyntax-only -Wall -D_GNU_SOURCE
#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

atomic_long counter;
bool bump(long *expected) {
  atomic_fetch_add_explicit(&counter, 1, memory_order_relaxed);
  return atomic_compare_exchange_strong(&counter, expected, INT_MAX);
}

typedef union { int *number; const char *text; } either __attribute__((transparent_union));
int takes(either);
int gives(int *number) { return takes(number) + takes("text") + takes(NULL); }
