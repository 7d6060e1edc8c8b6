// Reads the running task's id and name from the kernel's own struct task_struct.
//
// The struct below has two of its hundreds of members, at the wrong offsets. The attribute makes
// each access a CO-RE relocation, and the loader puts in the offsets of the running kernel.
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct task_struct {
  int tgid;
  char comm[16];
} __attribute__((preserve_access_index));

struct report {
  int pid;
  char name[16];
} report;

SEC("raw_tp")
int describe_current_task(void* context) {
  struct task_struct* task = (struct task_struct*)bpf_get_current_task_btf();
  report.pid = task->tgid;
  bpf_probe_read_kernel_str(report.name, sizeof report.name, task->comm);
  return 0;
}

char LICENSE[] SEC("license") = "GPL";
