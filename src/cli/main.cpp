#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "osmia.h"

namespace {

bool wants_colour() {
  const char* terminal = std::getenv("TERM");
  const char* refusal = std::getenv("NO_COLOR");
  return terminal && std::strcmp(terminal, "dumb") != 0 && !(refusal && *refusal) &&
         isatty(STDERR_FILENO);
}

}  // namespace

int main(int argc, char** argv) {
  const osmia_request request{
      .size = sizeof request,
      .arguments = argc > 0 ? argv + 1 : argv,
      .flags = OSMIA_AS_COMMAND | (wants_colour() ? unsigned{OSMIA_COLOR} : 0U)};
  const osmia_result* result = osmia_compile(&request);
  bool has_succeeded = result->status == OSMIA_OK;
  std::fputs(result->messages, stderr);
  if (std::fwrite(result->output, 1, result->output_size, stdout) != result->output_size ||
      std::fflush(stdout) != 0) {
    std::fprintf(stderr, "osmia: error: cannot write to standard output: %s\n",
                 std::strerror(errno));
    has_succeeded = false;
  }
  osmia_free(result);
  return has_succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
