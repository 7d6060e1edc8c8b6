// Tracks connections and translates their source, with incremental checksums.
// test: packet=020000000001,020000000002,0800,4500005a,00014000,40060000,0a000001,0a000064,9c400050,00000001,00000002,5018ffff,00000000,00*50 -> 3
#include "packet.h"

enum state { opening, established, closing };

struct connection {
  __be32 address;
  __be16 port;
  __u16 state;
  __u64 packets, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 1024);
  __type(key, struct flow);
  __type(value, struct connection);
} connections SEC(".maps");

const volatile __be32 public_address = 0x010200c0;
const volatile __u16 lowest_port = 20000;
__u64 opened, refused;

static __always_inline __u16 replace32(__u16 checksum, __be32 from, __be32 to) {
  const __u32 sum = (__u16)~checksum + (~from >> 16) + (~from & 0xffff);
  return fold_checksum(sum + (to >> 16) + (to & 0xffff));
}

SEC("xdp") int translate(struct xdp_md* context) {
  struct packet packet;
  if (!parse_packet(context, &packet) || packet.flow.protocol != IPPROTO_TCP) return XDP_PASS;
  struct tcphdr* tcp = packet.transport;
  if ((void*)(tcp + 1) > packet.end) return XDP_DROP;

  const struct flow flow = packet.flow;
  struct connection* connection = bpf_map_lookup_elem(&connections, &flow);
  if (!connection) {
    const struct connection fresh = {public_address, bpf_htons(lowest_port + flow.protocol)};
    bpf_map_update_elem(&connections, &flow, &fresh, BPF_NOEXIST);
    connection = bpf_map_lookup_elem(&connections, &flow);
    if (!connection) {
      ++refused;
      return XDP_DROP;
    }
    ++opened;
  }
  if (tcp->fin || tcp->rst) {
    connection->state = closing;
  } else if (tcp->ack && connection->state == opening) {
    connection->state = established;
  }
  connection->packets += 1;
  connection->bytes += bpf_ntohs(packet.ip->tot_len);

  packet.ip->check = replace32(packet.ip->check, flow.source, connection->address);
  tcp->check = replace32(tcp->check, flow.source, connection->address);
  tcp->check = replace32(tcp->check, flow.source_port, connection->port);
  packet.ip->saddr = connection->address;
  tcp->source = connection->port;
  return XDP_TX;
}
