// RUN: -E
// expected-error@+1 {{unterminated /* comment}}
int a; /*/ never closed
