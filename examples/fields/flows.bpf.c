// Counts the packets of each IPv4 flow, and drops those of flows over their quota.
// docs/profiler.md uses it to show the field profiler.
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/pkt_cls.h>
#include <linux/udp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#ifndef FLOWS
#define FLOWS (1 << 20)
#endif

#ifdef FLOW_HEADER
#include FLOW_HEADER
#else
// Grown feature by feature, as real records are.
struct flow {
  __u64 packets;
  __u32 source;
  char owner[48];
  __u64 bytes;
  __u8 kind;
  __u64 errors[6];
  __u64 quota;
  __u64 drops;
  char comment[48];
  __u16 last_port;
  __u64 reserved[7];
};
#endif

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, FLOWS);
  __type(key, __u32);
  __type(value, struct flow);
} flows SEC(".maps");

// Returns whether the packet may pass.
static __always_inline int account(void* data, void* end) {
  struct ethhdr* eth = data;
  struct iphdr* ip = (void*)(eth + 1);
  if ((void*)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP)) return 1;
  if (ip->protocol != IPPROTO_UDP || ip->ihl != 5) return 1;
  struct udphdr* udp = (void*)(ip + 1);
  if ((void*)(udp + 1) > end) return 1;

  // BPF_PROG_TEST_RUN repeats one packet, so give it a new sender each time.
  ip->saddr = ip->saddr * 1664525 + 1013904223;

  const __u32 index = ((ip->saddr ^ ip->daddr ^ udp->source) * 2654435761u >> 8) % FLOWS;
  struct flow* flow = bpf_map_lookup_elem(&flows, &index);
  if (!flow) return 1;
  if (flow->packets == 0) flow->source = ip->saddr;
  flow->packets++;
  flow->bytes += bpf_ntohs(ip->tot_len);
  flow->last_port = udp->dest;
  if (flow->quota && flow->bytes > flow->quota) {
    flow->drops++;
    return 0;
  }
  return 1;
}

SEC("xdp") int flows_xdp(struct xdp_md* context) {
  return account((void*)(long)context->data, (void*)(long)context->data_end) ? XDP_PASS : XDP_DROP;
}

SEC("tc") int flows_tc(struct __sk_buff* skb) {
  return account((void*)(long)skb->data, (void*)(long)skb->data_end) ? TC_ACT_OK : TC_ACT_SHOT;
}

char LICENSE[] SEC("license") = "Dual MIT/GPL";
