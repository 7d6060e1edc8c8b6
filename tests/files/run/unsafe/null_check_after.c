// The read is not moved below the test.
// reject: map_value_or_null
#include "../loading/cases.h"

CASE(null_check_after) { u32 k = skb->mark; struct entry* e = bpf_map_lookup_elem(&entries, &k); u32 c = e->count; if (!e) return 0; return c; }
