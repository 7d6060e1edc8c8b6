#include <linux/bpf.h>

typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

#define MAP_ENTRIES 8
#define NOINLINE __attribute__((noinline))
#define INLINE inline __attribute__((always_inline))

#ifdef NATIVE
#include "native.h"
#else
#include <bpf/bpf_helpers.h>

#define RELOCATABLE __attribute__((preserve_access_index))
#define MAP(name, kind, value_type)   \
  struct {                            \
    __uint(type, kind);               \
    __uint(max_entries, MAP_ENTRIES); \
    __type(key, u32);                 \
    __type(value, value_type);        \
  } name SEC(".maps")

char LICENSE[] SEC("license") = "GPL";
#endif
