// Stands in for the kernel when a generated program is built for the host. The executable takes
// groups of eight arguments (seven context fields and a packet) and prints a result for each.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEC(name)
#define RELOCATABLE

// The keys of a hash map are below MAP_ENTRIES too.
struct map {
  enum bpf_map_type type;
  size_t value_size;
  _Bool is_present[MAP_ENTRIES];
  u64 values[MAP_ENTRIES][128];
};
#define MAP(name, kind, value_type) struct map name = {kind, sizeof(value_type)}

// The executable is not position-independent, so this address fits the context's 32 bits.
static u8 packet[4096] __attribute__((aligned(8)));

static void* bpf_map_lookup_elem(struct map* map, const u32* key) {
  if (*key >= MAP_ENTRIES) return NULL;
  return map->type == BPF_MAP_TYPE_ARRAY || map->is_present[*key] ? map->values[*key] : NULL;
}

static long bpf_map_update_elem(struct map* map, const u32* key, const void* value, u64 flags) {
  if (flags == BPF_NOEXIST && bpf_map_lookup_elem(map, key)) return -17;
  map->is_present[*key] = 1;
  memmove(map->values[*key], value, map->value_size);
  return 0;
}

static long bpf_map_delete_elem(struct map* map, const u32* key) {
  if (!map->is_present[*key]) return -2;
  map->is_present[*key] = 0;
  return 0;
}

static long bpf_probe_read_kernel(void* to, u32 size, const void* from) {
  memmove(to, from, size);
  return 0;
}

static long bpf_skb_load_bytes(const struct __sk_buff* skb, u32 offset, void* to, u32 size) {
  if ((u64)offset + size > skb->len) {
    memset(to, 0, size);
    return -14;
  }
  memcpy(to, packet + offset, size);
  return 0;
}

static long bpf_loop(u32 count, void* callback, void* context, u64 flags) {
  for (u32 index = 0; index < count; ++index) {
    if (((long (*)(u64, void*))callback)(index, context)) return index + 1;
  }
  return count;
}

static u64 bpf_ktime_get_ns(void) { return 0; }

int run(struct __sk_buff* skb);

int main(int argc, char** argv) {
  for (char** input = argv + 1; input + 8 <= argv + argc; input += 8) {
    struct __sk_buff skb = {.mark = atoll(input[0]), .priority = atoll(input[1])};
    for (int index = 0; index < 5; ++index) skb.cb[index] = atoll(input[2 + index]);
    while (sscanf(input[7] + 2 * skb.len, "%2hhx", &packet[skb.len]) == 1) ++skb.len;
    skb.data = (size_t)packet;
    skb.data_end = skb.data + skb.len;
    printf("%u\n", run(&skb));
  }
}
