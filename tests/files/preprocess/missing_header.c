// RUN[plain]: -E
// RUN[generated]: -MM -MG
// CHECK[generated]: missing_header.o: preprocess/missing_header.c absent.h
#include "absent.h"  // expected-error[plain] {{'absent.h' file not found}}
