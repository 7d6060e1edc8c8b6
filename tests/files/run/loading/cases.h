// What the programs in this folder share. Each is safe as written, and must load without a barrier.
#pragma once

#include <linux/bpf.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

typedef __s8 s8;
typedef __s16 s16;
typedef __s32 s32;
typedef __s64 s64;
typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;

#define CASE(name) SEC("tc") int name(struct __sk_buff* skb)
#define DATA ((u8*)(long)skb->data)
#define END ((u8*)(long)skb->data_end)
#define NOINLINE __attribute__((noinline))

struct entry {
  u32 count;
  s32 length;
  u8 bytes[100];
  u32 words[10];
};

#define ENTRIES(name)                 \
  struct {                            \
    __uint(type, BPF_MAP_TYPE_ARRAY); \
    __uint(max_entries, 4);           \
    __type(key, u32);                 \
    __type(value, struct entry);      \
  } name SEC(".maps")
ENTRIES(entries);

static __always_inline struct entry* find(u32 key) { return bpf_map_lookup_elem(&entries, &key); }

// Alone in their sections, so that the verifier allows nothing past their ends.
u8 text[26] SEC(".data.text") = "abcdefghijklmnopqrstuvwxyz";
u32 squares[10] SEC(".data.squares") = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81};
u8 buffer[48] SEC(".data.buffer") = {1};

char LICENSE[] SEC("license") = "GPL";
