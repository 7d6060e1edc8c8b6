// libbpf can fill a map of maps only with maps that come before it.
// only: kernel
// test: -> 1
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct inner {
  __uint(type, BPF_MAP_TYPE_ARRAY);
  __uint(max_entries, 1);
  __type(key, int);
  __type(value, int);
} inner SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
  __uint(max_entries, 2);
  __type(key, int);
  __array(values, struct inner);
} outer SEC(".maps") = {.values = {[1] = &inner}};

SEC("raw_tp") int find(void* context) {
  return bpf_map_lookup_elem(&outer, &(int){1}) && !bpf_map_lookup_elem(&outer, &(int){0});
}

char LICENSE[] SEC("license") = "GPL";
