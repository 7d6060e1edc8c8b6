// Matches the method of an HTTP request, and searches its path for forbidden text.
// test: packet=020000000001,020000000002,0800,4500005a,00014000,40060000,0a000001,0a000064,9c400050,00000001,00000002,5018ffff,00000000,474554202f696d616765732f70726f64756374732f6c617267652f323032372f62616e6e65722e706e673f73697a653d7769646520485454502f312e310d0a486f73743a206578616d706c652e6f72670d0a0d0a,00*60 -> 1786083839
#include "packet.h"

#define WINDOW 96

static __always_inline bool starts_with(const char* text, const char* prefix, int length) {
  for (int i = 0; i < length; ++i) {
    if (text[i] != prefix[i]) return false;
  }
  return true;
}
#define STARTS_WITH(text, prefix) starts_with(text, prefix, sizeof prefix - 1)

SEC("xdp") int inspect(struct xdp_md* context) {
  struct packet packet;
  if (!parse_packet(context, &packet) || packet.flow.protocol != IPPROTO_TCP) return XDP_PASS;
  const char* text = packet.payload;
  barrier_var(text);
  if ((void*)(text + WINDOW + 8) > packet.end) return XDP_PASS;
  if (!STARTS_WITH(text, "GET /") && !STARTS_WITH(text, "PUT /")) return XDP_PASS;

  __u32 hash = 2166136261;
  for (int i = 4; i < WINDOW; ++i) {
    const char* at = text + i;
    barrier_var(at);  // or clang derives it from a pointer that was not checked
    if (*at == ' ') break;
    if (STARTS_WITH(at, "/../") || STARTS_WITH(at, "/admin") || STARTS_WITH(at, "%00")) {
      return XDP_DROP;
    }
    hash = (hash ^ (__u8)*at) * 16777619;
  }
  return hash | 8;
}
