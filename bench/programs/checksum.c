// The checksums of an IPv4 header and of a UDP datagram.
// test: packet=020000000001,020000000002,0800,4500005a,00014000,40110000,0a000001,0a000064,9c400035,01980000,0123456789abcdef*50 -> 107854
#include "packet.h"

#define MOST_WORDS 256

SEC("xdp") int sum_datagram(struct xdp_md* context) {
  struct packet packet;
  if (!parse_packet(context, &packet) || packet.flow.protocol != IPPROTO_UDP) return XDP_PASS;

  __u32 header = 0;
  const __u16* word = (const __u16*)packet.ip;
  for (unsigned i = 0; i < sizeof(struct iphdr) / 2; ++i) header += word[i];

  const struct udphdr* udp = packet.transport;
  __u32 sum = bpf_htons(IPPROTO_UDP) + udp->len;
  sum += (packet.flow.source >> 16) + (packet.flow.source & 0xffff);
  sum += (packet.flow.destination >> 16) + (packet.flow.destination & 0xffff);
  word = packet.transport;
  for (int i = 0; i < MOST_WORDS; ++i) {
    barrier_var(word);  // or clang checks one pointer and reads through another
    if ((void*)(word + 1) > packet.end) break;
    sum += *word++;
  }
  return (fold_checksum(header) ^ fold_checksum(sum)) | 0x10000;
}
