// The second read is not replaced by the first.
// reject: invalid mem access
#include "../loading/cases.h"

CASE(packet_changed) { u8* p = DATA; if (p + 14 > END) return 0; u8 a = p[3]; bpf_skb_pull_data(skb, 20); return a + p[3]; }
