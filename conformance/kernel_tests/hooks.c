/* Linked into test_progs: runs each test in a process of its own with a time limit, and
 * reports which object files it opens. Lines for runner.py start with "@". */
#include <sys/inotify.h>
#include <sys/stat.h>
#include "test_progs.h"

static int report_fd = -1, watch_fd = -1;

const void* conformance_read(const char* file, size_t* size) {
  struct stat status;
  void* bytes = NULL;
  int fd = open(file, O_RDONLY | O_CLOEXEC);

  if (fd < 0 || fstat(fd, &status) || !(bytes = malloc(status.st_size)) ||
      read(fd, bytes, status.st_size) != status.st_size) {
    PRINT_FAIL("%s was not built\n", file);
    bytes = NULL;
    status.st_size = 0;
  }
  close(fd);
  if (size) *size = status.st_size;
  return bytes;
}

/* "@opened N in|after FILE": opened since the last call, during or after subtest N. */
static void report_opened(bool inside) {
  char events[4096] __attribute__((aligned(8)));
  int saved_errno = errno;
  ssize_t length;

  while ((length = read(watch_fd, events, sizeof(events))) > 0) {
    for (char* at = events; at < events + length;) {
      struct inotify_event* event = (void*)at;

      if (event->len)
        dprintf(report_fd, "\n@opened %d %s %s\n", env.test_state->subtest_num,
                inside ? "in" : "after", event->name);
      at += sizeof(*event) + event->len;
    }
  }
  errno = saved_errno;
}

bool __real_test__start_subtest(const char* name);
void __real_test__end_subtest(void);

bool __wrap_test__start_subtest(const char* name) {
  report_opened(env.subtest_state);
  return __real_test__start_subtest(name);
}

void __wrap_test__end_subtest(void) {
  report_opened(true);
  __real_test__end_subtest();
}

static void wake_up(int signal) {}

/* The environment variable LIMIT_<name> holds the test's time limit in seconds.
 * Without it, as when started by hand, test_progs behaves as usual. */
void conformance_isolate(void (*run)(int), int index, const char* name) {
  struct sigaction interrupt = {.sa_handler = wake_up};
  char variable[256];
  bool finished;
  int status;
  pid_t child;

  snprintf(variable, sizeof(variable), "LIMIT_%s", name);
  if (!getenv(variable)) return run(index);
  if (report_fd < 0) report_fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 900);
  dprintf(report_fd, "\n@begin %s\n", name);
  child = fork();
  if (!child) {
    setpgid(0, 0);
    watch_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    inotify_add_watch(watch_fd, ".", IN_OPEN);
    run(index);
    fflush(NULL);
    report_opened(true);
    _exit(0);
  }
  sigaction(SIGALRM, &interrupt, NULL);
  alarm(atoi(getenv(variable)));
  finished = waitpid(child, &status, 0) == child;
  alarm(0);
  signal(SIGALRM, SIG_DFL);
  kill(-child, SIGKILL);
  dprintf(report_fd, "\n@end %s\n", !finished ? "timeout" : status ? "crash" : "done");
  if (!finished || status)
    _exit(1); /* It may have left anything behind: the rest get a fresh guest. */
}
