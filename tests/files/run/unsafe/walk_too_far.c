// A pointer that is followed by its offset gets no new limit.
// reject: invalid access to map value
#include "../loading/cases.h"

CASE(walk_too_far) { u32 s = 0; for (u32* p = squares; p <= squares + 10; p++) s += *p; return s; }
