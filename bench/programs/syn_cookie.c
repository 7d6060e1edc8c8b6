// Reads the options of a SYN, and makes a cookie of them with SipHash.
// test: packet=020000000001,020000000002,0800,4500005a,00014000,40060000,0a000001,0a000064,9c400050,00000001,00000000,a002ffff,00000000,020405b4,0402,080a,00*8,01,030307 -> 663455031
#include "packet.h"

__u64 secret[2] = {0x0706050403020100, 0x0f0e0d0c0b0a0908};

struct sip {
  __u64 a, b, c, d;
};

static __always_inline __u64 rotate64(__u64 value, int bits) {
  return value << bits | value >> (64 - bits);
}

static __always_inline void sip_round(struct sip* s) {
  s->a += s->b, s->b = rotate64(s->b, 13) ^ s->a, s->a = rotate64(s->a, 32);
  s->c += s->d, s->d = rotate64(s->d, 16) ^ s->c;
  s->a += s->d, s->d = rotate64(s->d, 21) ^ s->a;
  s->c += s->b, s->b = rotate64(s->b, 17) ^ s->c, s->c = rotate64(s->c, 32);
}

static __always_inline void sip_absorb(struct sip* s, __u64 word) {
  s->d ^= word;
  sip_round(s);
  sip_round(s);
  s->a ^= word;
}

static __always_inline __u64 sip_hash(__u64 first, __u64 second) {
  struct sip s = {secret[0] ^ 0x736f6d6570736575, secret[1] ^ 0x646f72616e646f6d,
                  secret[0] ^ 0x6c7967656e657261, secret[1] ^ 0x7465646279746573};
  sip_absorb(&s, first);
  sip_absorb(&s, second);
  sip_absorb(&s, 16ULL << 56);
  s.c ^= 0xff;
  for (int i = 0; i < 4; ++i) sip_round(&s);
  return s.a ^ s.b ^ s.c ^ s.d;
}

SEC("xdp") int make_cookie(struct xdp_md* context) {
  struct packet packet;
  if (!parse_packet(context, &packet) || packet.flow.protocol != IPPROTO_TCP) return XDP_PASS;
  const struct tcphdr* tcp = packet.transport;
  if ((void*)(tcp + 1) > packet.end || !tcp->syn || tcp->ack) return XDP_PASS;

  __u32 segment_size = 536, scale = 0, has_selective_acks = 0;
  const __u8* option = (const __u8*)(tcp + 1);
  for (int i = 0; i < 6; ++i) {
    if ((void*)(option + 3) > packet.end || option[0] == 0) break;
    if (option[0] == 2 && (void*)(option + 4) <= packet.end)
      segment_size = option[2] << 8 | option[3];
    if (option[0] == 3) scale = option[2];
    if (option[0] == 4) has_selective_acks = 1;
    option += option[0] == 1 ? 1 : option[1] & 31;
  }
  const struct flow* flow = &packet.flow;
  const __u64 hash =
      sip_hash((__u64)flow->source << 32 | flow->destination,
               (__u64)tcp->seq << 32 | flow->source_port << 8 | flow->destination_port);
  return hash << 8 | (segment_size >= 1460) << 5 | has_selective_acks << 4 | (scale & 15);
}
