// RUN: -Wall -fsyntax-only
struct event { char name[8]; char more[2]; };
int strong(void);
int optional(void) __attribute__((weak));

int tests(struct event* event, int a, int b) {
  if (strong) return 1;  // expected-warning {{address of 'strong' will always evaluate to 'true'}}
  if (&strong) return 2;
  if (optional) return 3;
  if (!event->name) return 4;  // expected-warning {{address of 'name'}}
  if (&a == 0) return 5;  // expected-warning {{address of 'a' is never equal to a null pointer}}
  if (0 < a < b) return 6;  // expected-warning {{chained comparison}}
  if (!a & 4) return 7;  // expected-warning {{left hand side of this bitwise operator}}
  return event->name[-1] + event->more[2];  // expected-warning {{before the beginning}}
}
