// A packet filter as people write them, over the kernel's user-space headers.
#include <stdbool.h>
#include <stddef.h>
#include <linux/bpf.h>
#include <linux/icmpv6.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/pkt_cls.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

struct flow { struct in6_addr source; __be16 port; __u8 protocol; };
struct cursor { void *at, *end; };

struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, 1024);
	__type(key, struct flow);
	__type(value, __u64);
} flows SEC(".maps");

#define TAKE(cursor, type) ({ \
	type *header_ = (cursor)->at; \
	(void *)(header_ + 1) > (cursor)->end ? NULL : ((cursor)->at = header_ + 1, header_); })

static __always_inline bool read_network(struct cursor *cursor, __be16 kind, struct flow *flow)
{
	if (kind == bpf_htons(ETH_P_IP)) {
		struct iphdr *ip = TAKE(cursor, struct iphdr);

		if (!ip || ip->ihl != 5 || bpf_ntohs(ip->frag_off) & 0x1fff)
			return false;
		flow->source.s6_addr32[3] = ip->saddr;
		flow->protocol = ip->protocol;
		return true;
	}
	struct ipv6hdr *ip = TAKE(cursor, struct ipv6hdr);

	if (!ip || kind != bpf_htons(ETH_P_IPV6))
		return false;
	__builtin_memcpy(&flow->source, &ip->saddr, sizeof(ip->saddr));
	flow->protocol = ip->nexthdr;
	for (int i = 0; i < 4 && flow->protocol == IPPROTO_DSTOPTS; i++) {
		struct ipv6_opt_hdr *option = TAKE(cursor, struct ipv6_opt_hdr);

		if (!option)
			return false;
		flow->protocol = option->nexthdr;
		cursor->at += option->hdrlen * 8 + 6;
	}
	return true;
}

static __noinline int count(const struct flow *flow, __u64 bytes)
{
	__u64 *total = bpf_map_lookup_elem(&flows, flow);

	if (!total)
		return bpf_map_update_elem(&flows, flow, &bytes, BPF_ANY);
	return (*total += bytes) > 1 << 20;
}

static __always_inline bool allows(struct cursor cursor)
{
	struct ethhdr *ethernet = TAKE(&cursor, struct ethhdr);
	struct flow flow = {};
	struct tcphdr *tcp;
	struct udphdr *udp;

	if (!ethernet || !read_network(&cursor, ethernet->h_proto, &flow))
		return true;
	switch (flow.protocol) {
	case IPPROTO_TCP:
		if (!(tcp = TAKE(&cursor, struct tcphdr)) || (tcp->syn && tcp->fin))
			return false;
		flow.port = tcp->dest;
		break;
	case IPPROTO_UDP:
		if (!(udp = TAKE(&cursor, struct udphdr)))
			return false;
		flow.port = udp->dest;
		break;
	default:
		return flow.protocol == IPPROTO_ICMPV6;
	}
	return count(&flow, cursor.end - cursor.at) == 0;
}

#define CURSOR(packet) (struct cursor){(void *)(long)packet->data, (void *)(long)packet->data_end}

SEC("xdp") int early(struct xdp_md *md) { return allows(CURSOR(md)) ? XDP_PASS : XDP_DROP; }
SEC("tc") int late(struct __sk_buff *skb) { return allows(CURSOR(skb)) ? TC_ACT_OK : TC_ACT_SHOT; }
