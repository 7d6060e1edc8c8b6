// RUN: -fsyntax-only -Wall -Wextra
__attribute__((deprecated("use new"))) int old(void);

int *check(int a, int b, unsigned size, unsigned char byte, const int *fixed, char *text) {
  int array[4] = {0};
  if (a = b) a++;        // expected-warning {{assignment as a condition}}
  if ((a = b)) a++;
  a = a & b == 1;        // expected-warning {{lower precedence}}
  a = a || b && size;    // expected-warning {{'&&' within '||'}}
  a = a | b & 1;         // expected-warning {{'&' within '|'}}
  a = 1 << a + b;        // expected-warning {{lower precedence than '+'}}
  a = !a == b;           // expected-warning {{logical not is only applied}}
  a = a < size;          // expected-warning {{different signs}}
  a = byte == 256;       // expected-warning {{always has the same result}}
  a = b / 0;             // expected-warning {{division by zero}}
  a = b << 32;           // expected-warning {{shift count >= width}}
  if (sizeof(b) == 8) a = b << 32;
  a = array[4];          // expected-warning {{past the end}}
  a = fixed == &array[4];
  a = text == "abc";     // expected-warning {{string literal}}
  a = text < fixed;      // expected-warning {{distinct pointer types}}
  a = old();             // expected-warning {{'old' is deprecated: use new}}
  a = a;                 // expected-warning {{to itself}}
  byte = 300;            // expected-warning {{changes value from 300 to 44}}
  int *writer = fixed;   // expected-warning {{discards qualifiers}}
  text = &byte;          // expected-warning {{different sign}}
  writer = (int *)a;     // expected-warning {{from smaller integer type}}
  if (a)
    if (b) *writer = 1;
    else *writer = 2;    // expected-warning {{dangling else}}
  return array;          // expected-warning {{address of stack memory}}
}
