// Loads the object of current_task.bpf.c, runs its program once, and prints what that read.
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { exit_skipped = 77 };

struct report {
  int pid;
  char name[16];
};

static int run(struct bpf_object* object, struct report* report) {
  const int key = 0;
  LIBBPF_OPTS(bpf_test_run_opts, options);
  int error = bpf_object__load(object);
  if (error) return error;
  error = bpf_prog_test_run_opts(bpf_program__fd(bpf_object__next_program(object, NULL)), &options);
  if (error) return error;
  return bpf_map_lookup_elem(bpf_map__fd(bpf_object__next_map(object, NULL)), &key, report);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: run_current_task current_task.bpf.o\n", stderr);
    return 1;
  }
  if (libbpf_probe_bpf_prog_type(BPF_PROG_TYPE_RAW_TRACEPOINT, NULL) != 1 ||
      access("/sys/kernel/btf/vmlinux", R_OK) != 0) {
    puts("Not run: that needs the right to load BPF programs, and a kernel with BTF.");
    return exit_skipped;
  }

  struct bpf_object* object = bpf_object__open_file(argv[1], NULL);
  struct report report = {0};
  const int error = object ? run(object, &report) : -errno;
  bpf_object__close(object);
  if (error) {
    fprintf(stderr, "cannot run %s: %s\n", argv[1], strerror(-error));
    return 1;
  }
  printf("The kernel says that this is \"%s\", process %d.\n", report.name, report.pid);
  return 0;
}
