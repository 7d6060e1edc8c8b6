// Finds heavy flows with a count-min sketch.
// test: packet=020000000001,020000000002,0800,4500005a,00014000,40110000,0a000001,0a000064,9c400035,003a0000,00*50 -> 2
#include "packet.h"

#define ROWS 4
#define COLUMNS 1024

__u32 counts[ROWS][COLUMNS];
__u64 packets, heavy_packets;
const volatile __u32 threshold = 1000;

SEC("xdp") int count_flow(struct xdp_md* context) {
  struct packet packet;
  if (!parse_packet(context, &packet)) return XDP_DROP;
  __u32 least = -1;
  for (int row = 0; row < ROWS; ++row) {
    __u32* count = &counts[row][hash_flow(&packet.flow, row * 0x9e3779b9) % COLUMNS];
    if (++*count < least) least = *count;
  }
  ++packets;
  if (least > threshold) ++heavy_packets;
  return XDP_PASS;
}
