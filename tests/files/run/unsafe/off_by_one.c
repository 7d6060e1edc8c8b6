// A check that allows one element too many.
// reject: invalid access to map value
#include "../loading/cases.h"

CASE(off_by_one) { u32 i = skb->mark; return i <= 26 ? text[i] : 0; }
