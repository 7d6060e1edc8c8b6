// A table that becomes a choice still needs a check of its index.
// reject: unbounded memory access
#include "../loading/cases.h"

static const char* const names[] = {"zero", "one", "two", "three"};
CASE(table_unchecked) { return names[skb->mark][0]; }
