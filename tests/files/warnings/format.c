// RUN: -fsyntax-only -Wall
__attribute__((format(printf, 1, 2))) void print(const char *, ...);

void check(long number, unsigned char byte, char *text) {
  print("%ld %lx %hhu %d %s %p %% %*.*s %pI4", number, number, byte, byte, text, text, 1, 2, text, text);
  print("%d", number);   // expected-warning {{specifies type 'int' but the argument has type 'long'}}
  print("%lld", number);  // expected-warning {{specifies type 'long long'}}
  print("%s", byte);     // expected-warning {{specifies type 'char *'}}
  print("%d %d", 1);     // expected-warning {{more '%' conversions}}
  print("%d", 1, 2);     // expected-warning {{not used by format string}}
}
