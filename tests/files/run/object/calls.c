// Calls reach static and global functions, from .text and from the sections of programs.
// targets: bpfel bpfeb
// test: call=first args=5 -> 26
// test: call=second args=5 -> 31
#include "../run.h"

static NOINLINE int twice(int x) { return 2 * x; }
NOINLINE int twice_plus_one(int x) { return twice(x) + 1; }
static NOINLINE int both(int x) { return twice_plus_one(x) + twice(x); }

PROGRAM(first) { return both(args[0]) + args[0]; }
PROGRAM(second) { return twice(args[0]) + twice_plus_one(twice(args[0])); }
