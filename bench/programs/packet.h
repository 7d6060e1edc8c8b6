// What the benchmark's programs share: headers, and a parser for IPv4 with TCP or UDP.
#pragma once

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>
#include <linux/udp.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

struct flow {
  __be32 source, destination;
  __be16 source_port, destination_port;
  __u8 protocol;
  __u8 padding[3];
};

struct packet {
  struct ethhdr* ethernet;
  struct iphdr* ip;
  void* transport;
  void* payload;
  void* end;
  struct flow flow;
};

static __always_inline bool parse_packet(struct xdp_md* context, struct packet* packet) {
  void* data = (void*)(long)context->data;
  packet->end = (void*)(long)context->data_end;
  packet->ethernet = data;
  packet->ip = data + sizeof(struct ethhdr);
  if ((void*)(packet->ip + 1) > packet->end) return false;
  if (packet->ethernet->h_proto != bpf_htons(ETH_P_IP) || packet->ip->ihl < 5) return false;

  packet->transport = (void*)packet->ip + packet->ip->ihl * 4;
  packet->flow = (struct flow){.source = packet->ip->saddr,
                               .destination = packet->ip->daddr,
                               .protocol = packet->ip->protocol};
  if (packet->flow.protocol == IPPROTO_TCP) {
    struct tcphdr* tcp = packet->transport;
    if ((void*)(tcp + 1) > packet->end) return false;
    packet->flow.source_port = tcp->source;
    packet->flow.destination_port = tcp->dest;
    packet->payload = (void*)tcp + tcp->doff * 4;
    return true;
  }
  struct udphdr* udp = packet->transport;
  if (packet->flow.protocol != IPPROTO_UDP || (void*)(udp + 1) > packet->end) return false;
  packet->flow.source_port = udp->source;
  packet->flow.destination_port = udp->dest;
  packet->payload = udp + 1;
  return true;
}

static __always_inline __u32 rotate32(__u32 value, int bits) {
  return value << bits | value >> (32 - bits);
}

static __always_inline __u32 mix_word(__u32 hash, __u32 word) {
  hash ^= rotate32(word * 0xcc9e2d51, 15) * 0x1b873593;
  return rotate32(hash, 13) * 5 + 0xe6546b64;
}

static __always_inline __u32 hash_flow(const struct flow* flow, __u32 seed) {
  __u32 hash = mix_word(seed, flow->source);
  hash = mix_word(hash, flow->destination);
  hash = mix_word(hash, (__u32)flow->source_port << 16 | flow->destination_port);
  hash = (hash ^ hash >> 16) * 0x85ebca6b;
  return hash ^ hash >> 13;
}

static __always_inline __u16 fold_checksum(__u32 sum) {
  sum = (sum & 0xffff) + (sum >> 16);
  return ~(sum + (sum >> 16));
}
