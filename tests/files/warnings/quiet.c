// Clang says nothing here, so a warning would break a build with -Werror.
// RUN: -Wall -Wextra -Werror -fsyntax-only
#define COUNT(x) (x)++
[[]];
int strncmp(const char*, volatile char*, unsigned long);
int locked(void) __attribute__((no_thread_safety_analysis));
int table[2];

int quiet(volatile char* text, int n) {
  int counted = 0;
  COUNT(counted);
  int silenced = silenced;
  while (0) n /= 0;
  return strncmp("", text, n);
  return table[2];
}

int endless(void) {
  while ("always") {}
}
