// RUN: -std=gnu89 -fsyntax-only
untyped;
static twice(x) { return 2 * x; }

long narrow(letter, ratio, text)
char letter, *text;
float ratio;
{
  return letter + *text + twice(undeclared(1));
}
long narrow(int, double, char *);

int declared_first(char);
int declared_first(c) char c; { return c; }
