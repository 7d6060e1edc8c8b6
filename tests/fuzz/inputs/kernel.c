// The BTF of this file stands in for a kernel's, as the seed of the BTF reader.
typedef unsigned long word;
enum state { idle, running = -1 };
enum wide { far = 1ULL << 40 };
struct opaque;
struct task {
  int pid : 20, flag : 1;
  const volatile word times[2][3];
  union {
    struct task* __attribute__((btf_type_tag("rcu"))) parent;
    struct opaque* other;
  };
  enum state state;
  enum wide wide;
  float load;
  int (*visit)(struct task*, ...);
  struct __attribute__((packed)) {
    char a;
    long b;
  } packed;
} task;
__attribute__((btf_decl_tag("bpf_kfunc"))) int release(struct task* task) { return task->pid; }
