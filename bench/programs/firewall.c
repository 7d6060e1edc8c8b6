// A firewall that tries its rules in order. The packet matches one of the last.
// test: call=configure -> 0
// test: call=filter packet=020000000001,020000000002,0800,4500005a,00014000,40060000,0a000001,0a000064,9c400050,00000001,00000002,5018ffff,00000000,00*50 -> 2
#include "packet.h"

#define RULES 48

struct rule {
  __be32 source, source_mask, destination, destination_mask;
  __u16 lowest_port, highest_port;
  __u8 protocol, action;
  __u64 hits;
};

struct rule rules[RULES];
__u32 rule_count;
__u64 unmatched;

SEC("raw_tp") int configure(void* context) {
  for (int i = 0; i < RULES; ++i) {
    rules[i] = (struct rule){.source = bpf_htonl(i % 3 ? 0x0a000000 : 0xc0a80000),
                             .source_mask = bpf_htonl(0xffff0000),
                             .lowest_port = i == RULES - 2 ? 80 : 1000 + i,
                             .highest_port = 1000 + i,
                             .protocol = i % 5 ? IPPROTO_TCP : IPPROTO_UDP,
                             .action = XDP_PASS};
  }
  rule_count = RULES;
  return 0;
}

static __always_inline bool matches(const struct rule* rule, const struct flow* flow) {
  const __u16 port = bpf_ntohs(flow->destination_port);
  return (!rule->protocol || rule->protocol == flow->protocol) &&
         (flow->source & rule->source_mask) == rule->source &&
         (flow->destination & rule->destination_mask) == rule->destination &&
         port >= rule->lowest_port && port <= rule->highest_port;
}

SEC("xdp") int filter(struct xdp_md* context) {
  struct packet packet;
  if (!parse_packet(context, &packet)) return XDP_DROP;
  for (__u32 i = 0; i < RULES && i < rule_count; ++i) {
    if (!matches(&rules[i], &packet.flow)) continue;
    ++rules[i].hits;
    return rules[i].action;
  }
  ++unmatched;
  return XDP_DROP;
}
