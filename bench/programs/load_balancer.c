// A layer 4 load balancer: a service table, a connection table, and a ring of backends.
// test: call=configure -> 0
// test: call=balance packet=020000000001,020000000002,0800,4500005a,00014000,40060000,0a000001,0a000064,9c400050,00000001,00000002,5018ffff,00000000,00*50 -> 3
#include "packet.h"

#define RING_SIZE 251
#define BACKENDS 8

struct service_key {
  __be32 address;
  __be16 port;
  __u16 protocol;
};
struct service {
  __u32 ring;
  __u32 flags;
};
struct backend {
  __u8 mac[ETH_ALEN];
  __u16 is_healthy;
  __u64 packets, bytes;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 16);
  __type(key, struct service_key);
  __type(value, struct service);
} services SEC(".maps");
struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 1024);
  __type(key, struct flow);
  __type(value, __u32);
} connections SEC(".maps");
struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, BACKENDS);
  __type(key, __u32);
  __type(value, struct backend);
} backends SEC(".maps");

__u8 rings[2][RING_SIZE];
__u64 new_connections, unknown_services;

SEC("raw_tp") int configure(void* context) {
  const struct service_key key = {bpf_htonl(0x0a000064), bpf_htons(80), IPPROTO_TCP};
  const struct service service = {.ring = 1};
  for (__u32 i = 0; i < RING_SIZE; ++i) rings[1][i] = i % BACKENDS;
  for (__u32 i = 0; i < BACKENDS; ++i) {
    const __u32 index = i;
    struct backend* backend = bpf_map_lookup_elem(&backends, &index);
    if (backend) *backend = (struct backend){.mac = {2, 0, 0, 0, 1, i}, .is_healthy = 1};
  }
  return bpf_map_update_elem(&services, &key, &service, BPF_ANY);
}

static __always_inline __u32 choose(const struct service* service, const struct flow* flow) {
  const __u32* known = bpf_map_lookup_elem(&connections, flow);
  if (known) return *known;
  __u64 position = hash_flow(flow, 17) % RING_SIZE;
  barrier_var(position);
  const __u32 index = position < RING_SIZE ? rings[service->ring & 1][position] : 0;
  bpf_map_update_elem(&connections, flow, &index, BPF_ANY);
  __sync_fetch_and_add(&new_connections, 1);
  return index;
}

SEC("xdp") int balance(struct xdp_md* context) {
  struct packet packet;
  if (!parse_packet(context, &packet)) return XDP_PASS;
  if (packet.ip->frag_off & bpf_htons(0x3fff)) return XDP_DROP;

  const struct flow flow = packet.flow;
  const struct service_key key = {flow.destination, flow.destination_port, flow.protocol};
  const struct service* service = bpf_map_lookup_elem(&services, &key);
  if (!service) {
    ++unknown_services;
    return XDP_PASS;
  }
  const __u32 index = choose(service, &flow);
  struct backend* backend = bpf_map_lookup_elem(&backends, &index);
  if (!backend || !backend->is_healthy) return XDP_DROP;
  backend->packets += 1;
  backend->bytes += bpf_ntohs(packet.ip->tot_len);
  __builtin_memcpy(packet.ethernet->h_source, packet.ethernet->h_dest, ETH_ALEN);
  __builtin_memcpy(packet.ethernet->h_dest, backend->mac, ETH_ALEN);
  return XDP_TX;
}
