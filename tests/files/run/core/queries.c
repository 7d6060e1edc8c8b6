// The builtins answer for the target's types, and guard what it lacks.
// core-target: -DTARGET
// test: call=field_offset -> 8
// test: call=field_size -> 8
// test: call=field_signed -> 1
// test: call=guarded -> 77
// test: call=type_size -> 16
// test: call=types_exist -> 2
// test: call=types_match -> 1
// test: call=enum_values -> 1030
// test: call=type_ids -> 1
#include "../run.h"

#ifdef TARGET
struct sample { int added; long count; };
enum colour { red = 7, blue = 30 };
#else
struct sample { unsigned count; int removed; };
struct absent { int x; };
enum colour { red, green, blue };
#endif
struct same { int a; char b[2]; };

#ifdef TARGET
struct sample sample;
struct same same;
enum colour colour;
#else
#define FIELD(name, kind) __builtin_preserve_field_info(((struct sample*)0)->name, kind)
#define TYPE(type, kind) __builtin_preserve_type_info(*(type*)0, kind)
#define ENUM(name, kind) __builtin_preserve_enum_value(*(enum colour*)name, kind)
#define TYPE_ID(type, kind) __builtin_btf_type_id(*(type*)0, kind)

int words[4];

PROGRAM(field_offset) { return FIELD(count, 0); }
PROGRAM(field_size) { return FIELD(count, 1); }
PROGRAM(field_signed) { return FIELD(count, 3); }
PROGRAM(guarded) {
  if (!FIELD(removed, 2)) return 77;
  return __builtin_preserve_access_index(((struct sample*)words)->removed);
}
PROGRAM(type_size) { return TYPE(struct sample, 1); }
PROGRAM(types_exist) { return 2 * TYPE(struct sample, 0) + TYPE(struct absent, 0); }
PROGRAM(types_match) { return 2 * TYPE(struct sample, 2) + TYPE(struct same, 2); }
PROGRAM(enum_values) { return 1000 * ENUM(red, 0) + 100 * ENUM(green, 0) + ENUM(blue, 1); }
PROGRAM(type_ids) {
  return TYPE_ID(struct same, 0) != 0 && TYPE_ID(struct same, 1) != 0 &&
         TYPE_ID(struct absent, 1) == 0;
}
#endif
