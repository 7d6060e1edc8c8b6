// Puts the name of a DNS query in lower case, and looks it up in a list of blocked names.
// test: packet=020000000001,020000000002,0800,4500005a,00014000,40110000,0a000001,0a000064,9c400035,003a0000,12340100,00010000,00000000,03575757,0a5265706f7369746f7279,074578616d706c65,036f726700,00010001,00*40 -> 2
#include "packet.h"

struct dns_header {
  __be16 id, flags, questions, answers, authorities, additions;
};
struct name {
  __u8 text[64];
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 64);
  __type(key, struct name);
  __type(value, __u64);
} blocked SEC(".maps");

__u64 queries, malformed;

SEC("xdp") int check_query(struct xdp_md* context) {
  struct packet packet;
  if (!parse_packet(context, &packet) || packet.flow.protocol != IPPROTO_UDP) return XDP_PASS;
  const struct dns_header* header = packet.payload;
  if (packet.flow.destination_port != bpf_htons(53) || (void*)(header + 1) > packet.end) {
    return XDP_PASS;
  }
  if ((header->flags & bpf_htons(0xf800)) || header->questions != bpf_htons(1)) return XDP_PASS;

  ++queries;
  struct name name = {};
  const __u8* text = (const __u8*)(header + 1);
  for (unsigned i = 0; i < sizeof name.text; ++i) {
    if ((void*)(text + i + 1) > packet.end) {
      ++malformed;
      return XDP_DROP;
    }
    __u8 letter = text[i];
    if (letter == 0) break;
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    name.text[i] = letter;
  }
  __u64* hits = bpf_map_lookup_elem(&blocked, &name);
  if (!hits) return XDP_PASS;
  __sync_fetch_and_add(hits, 1);
  return XDP_DROP;
}
