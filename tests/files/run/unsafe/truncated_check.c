// The check is on fewer bits than the index has.
// reject: unbounded memory access
#include "../loading/cases.h"

CASE(truncated_check) { u32 i = skb->mark; return (u8)i < 26 ? text[i] : 0; }
