// RUN: -c -DRESULT=7
#include <stdbool.h>
#define RETURN(value) r0 = value; exit
# This is a comment, and it's no directive.
  RETURN(RESULT + true)
  nonsense  // expected-error {{instruction}}
