// Compiles an expression from the command line with libosmia, and has the kernel evaluate it.
//
//   $ compile_at_run_time 'x * x + 1' 7
//   50
#define _GNU_SOURCE
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <osmia.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { exit_skipped = 77 };

static const osmia_result* compile(const char* expression) {
  static const char source[] =
      "__attribute__((section(\"raw_tp\"))) int evaluate(long* arguments) {\n"
      "  unsigned long x = arguments[0];\n"
      "  return EXPRESSION;\n"
      "}\n";
  char* definition = NULL;
  if (asprintf(&definition, "-DEXPRESSION=%s", expression) < 0) abort();
  const char* arguments[] = {"-O2", definition, NULL};
  const osmia_request request = {.size = sizeof request,
                                 .arguments = arguments,
                                 .source = source,
                                 .source_size = strlen(source),
                                 .flags = OSMIA_NO_FILE_SYSTEM,
                                 .time_limit_ms = 5000};
  const osmia_result* result = osmia_compile(&request);
  free(definition);
  return result;
}

static int evaluate(const osmia_result* compiled, unsigned long x) {
  if (libbpf_probe_bpf_prog_type(BPF_PROG_TYPE_RAW_TRACEPOINT, NULL) != 1) {
    puts("Not run: that needs the right to load BPF programs.");
    return exit_skipped;
  }
  struct bpf_object* object = bpf_object__open_mem(compiled->output, compiled->output_size, NULL);
  LIBBPF_OPTS(bpf_test_run_opts, run, .ctx_in = &x, .ctx_size_in = sizeof x);
  int error = object ? bpf_object__load(object) : -errno;
  if (!error) {
    error = bpf_prog_test_run_opts(bpf_program__fd(bpf_object__next_program(object, NULL)), &run);
  }
  bpf_object__close(object);
  if (error) {
    fprintf(stderr, "cannot run the program: %s\n", strerror(-error));
    return 1;
  }
  printf("%d\n", (int)run.retval);
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: compile_at_run_time EXPRESSION X\n", stderr);
    return 1;
  }
  const osmia_result* result = compile(argv[1]);
  fputs(result->messages, stderr);
  const int status = result->status == OSMIA_OK ? evaluate(result, strtoul(argv[2], NULL, 0)) : 1;
  osmia_free(result);
  return status;
}
