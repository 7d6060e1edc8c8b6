// Map definitions give the loader their key and value sizes, and a callback's address is relocated.
// test: args=7,3 -> 3
// test: args=7,4 -> 9
// test: args=8,2 -> 1
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct total {
  __u64 padding[3];
  __u32 sum;
};

struct {
  __uint(type, BPF_MAP_TYPE_HASH);
  __uint(max_entries, 4);
  __type(key, __u64);
  __type(value, struct total);
} totals SEC(".maps");

static long add_index(__u64 index, struct total** total) {
  (*total)->sum += index;
  return 0;
}

SEC("raw_tp") int accumulate(const __u64* args) {
  const __u64 key = args[0];
  const struct total zero = {};
  bpf_map_update_elem(&totals, &key, &zero, BPF_NOEXIST);
  struct total* total = bpf_map_lookup_elem(&totals, &key);
  if (!total) return -1;
  bpf_loop(args[1], add_index, &total, 0);
  return total->sum;
}

char LICENSE[] SEC("license") = "GPL";
