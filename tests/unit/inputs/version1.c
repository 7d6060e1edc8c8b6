// The source of version1.object, and so of version1.profile. One program counts in the per-CPU map,
// and the other in the shards.
struct totals {
  long packets;
  char note[80];
  unsigned state : 3;
} totals;

__attribute__((section("raw_tp"))) int sample_event(void* context) {
  totals.state = totals.packets;
  return 0;
}

__attribute__((section("xdp"))) int sample_packet(void* context) {
  return ++totals.packets > 0;
}
