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

void report(const char*, ...) __attribute__((format(printf, 1, 2)));
void other_formats(char* text) {
  static const char kept[] = "%d";
  report(kept, text);  // expected-warning {{format specifies type 'int'}}
  report("%y", 1);  // expected-warning {{invalid conversion specifier 'y'}}
  report("100%");  // expected-warning {{incomplete format specifier}}
  report(text);  // expected-warning {{not a string literal}}
}
