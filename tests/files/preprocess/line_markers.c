// RUN: -E -isystem preprocess/inputs/second
before
#include <layer.h>
#define plus +
after +plus 1 plus+ 2
#pragma weak name
a _Pragma("unroll 2") b
