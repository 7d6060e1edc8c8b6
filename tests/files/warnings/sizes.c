// RUN: -Wall -fsyntax-only
struct flags { int on : 1; unsigned level : 2; };
#define TRUE 1

unsigned long sizes(char name[16], int* numbers, struct flags* flags) {
  char small[4];
  __builtin_memcpy(small, name, 8);  // expected-warning {{'small' has size 4, but the size argument is 8}}
  if (sizeof small >= 8) __builtin_memcpy(small, name, 8);
  __builtin_memset(flags, 0, sizeof flags);  // expected-warning {{that of the pointer 'flags'}}
  __builtin_memcpy(&flags, name, sizeof flags);
  flags->on = 1;  // expected-warning {{from 1 to -1}}
  flags->on = TRUE;
  flags->level = 7;  // expected-warning {{from 7 to 3}}
  flags->level = ~0;
  return sizeof name +  // expected-warning {{array parameter 'name'}}
         sizeof numbers / sizeof numbers[0];  // expected-warning {{divides the size of a pointer}}
}

struct flags twice = {.level = 1, .level = 2};  // expected-warning {{overrides prior}}
