// A read of two bytes, of which one was checked.
// reject: invalid access to packet
#include "../loading/cases.h"

CASE(packet_short) { u8* p = DATA; return p + 13 > END ? 0 : *(u16*)(p + 12); }
