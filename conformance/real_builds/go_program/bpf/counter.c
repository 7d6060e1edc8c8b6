// Counts packets and their bytes. It includes nothing, so it compiles for either byte order.
#define SEC(name) __attribute__((section(name), used))

struct xdp_md {
  unsigned data, data_end;
} __attribute__((preserve_access_index));

struct totals {
  unsigned long long packets, bytes;
};

struct {
  int (*type)[2];  // BPF_MAP_TYPE_ARRAY
  int (*max_entries)[1];
  unsigned* key;
  struct totals* value;
} totals SEC(".maps");

static void* (*lookup)(void* map, const void* key) = (void*)1;

SEC("xdp") int count(struct xdp_md* context) {
  const unsigned key = 0;
  struct totals* sum = lookup(&totals, &key);
  if (!sum) return 0;
  __sync_fetch_and_add(&sum->packets, 1);
  __sync_fetch_and_add(&sum->bytes, (char*)(long)context->data_end - (char*)(long)context->data);
  return 2;  // XDP_PASS
}
