// Pointers that are compared as signed numbers still show the verifier how long the packet is.
// test: packet=00*14,2a,00*19 -> 42
#include <linux/bpf.h>

#include "../run.h"

SEC("xdp") int first_byte(struct xdp_md* context) {
  const u8* header = (u8*)(long)context->data + 14;
  if ((long)(header + 20) > (long)context->data_end) return 0;
  return *header;
}
