// A tracer's event path: filters, relocated reads of the task, and a histogram. It has the type of
// a packet program only because the kernel can repeat those.
// test: packet=020000000001,020000000002,0800,4500005a,00014000,40110000,0a000001,0a000064,00*50 -> 2
#include "packet.h"

#include <bpf/bpf_core_read.h>

struct mm_struct {
  unsigned long total_vm, start_stack;
} __attribute__((preserve_access_index));
struct task_struct {
  int pid, tgid, prio;
  unsigned flags;
  struct task_struct* real_parent;
  struct mm_struct* mm;
  __u64 start_time;
  char comm[16];
} __attribute__((preserve_access_index));

struct event {
  __u32 pid, tid, parent, priority;
  __u64 started, memory;
  __u32 length, processor;
  char command[16];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct event);
} latest SEC(".maps");

const volatile __u32 only_pid = 0, least_length = 0;
const volatile bool skips_kernel_threads = true, reads_memory = true;
__u64 histogram[32], events, filtered;

static __always_inline __u32 logarithm(__u32 value) {
  __u32 result = 0;
  for (int shift = 16; shift > 0; shift /= 2) {
    const __u32 step = (value >> shift != 0) * shift;
    value >>= step;
    result |= step;
  }
  return result;
}

SEC("xdp") int record(struct xdp_md* context) {
  struct task_struct* task = (struct task_struct*)bpf_get_current_task();
  const __u32 length = context->data_end - context->data;
  const __u32 pid = BPF_CORE_READ(task, tgid);
  if ((only_pid && pid != only_pid) || length < least_length ||
      (skips_kernel_threads && (BPF_CORE_READ(task, flags) & 0x00200000))) {
    ++filtered;
    return XDP_DROP;
  }
  const __u32 zero = 0;
  struct event* event = bpf_map_lookup_elem(&latest, &zero);
  if (!event) return XDP_ABORTED;
  event->pid = pid;
  event->tid = BPF_CORE_READ(task, pid);
  event->parent = BPF_CORE_READ(task, real_parent, tgid);
  event->priority = BPF_CORE_READ(task, prio);
  event->started = BPF_CORE_READ(task, start_time);
  if (reads_memory) event->memory = BPF_CORE_READ(task, mm, total_vm) << 12;
  event->length = length;
  event->processor = bpf_get_smp_processor_id();
  BPF_CORE_READ_STR_INTO(&event->command, task, comm);
  ++histogram[logarithm(length) & 31];
  ++events;
  return XDP_PASS;
}
