// A chain that would start at an anonymous record starts at the named one around it.
// core-target: -DTARGET
// test: call=marked_union -> 7
// test: call=variable_element args=1 -> 15
#include "../run.h"

#define RELOCATABLE __attribute__((preserve_access_index))
#ifdef TARGET
struct plain { u8 added[5]; union { u8 bytes[3]; }; } plain;
struct table { u8 added[12]; struct { u8 value, key; } rows[4]; } table;
#else
struct plain { union { u8 bytes[3]; } RELOCATABLE; };
struct table { struct { u8 key, value; } rows[4]; } RELOCATABLE;

u8 numbers[32] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};

PROGRAM(marked_union) { return ((struct plain*)numbers)->bytes[2]; }
PROGRAM(variable_element) { return ((struct table*)numbers)->rows[args[0] & 3].key; }
#endif
