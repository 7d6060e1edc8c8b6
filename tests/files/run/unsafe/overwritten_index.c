// The helper overwrites the variable that was checked.
// reject: unbounded memory access
#include "../loading/cases.h"

CASE(overwritten_index) { u32 i = skb->mark; if (i >= 26) return 0; bpf_skb_load_bytes(skb, 0, &i, 4); return text[i]; }
