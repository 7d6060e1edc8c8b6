#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/runner.h"
#include "osmia.h"

namespace osmia::harness {

// The output of the library for `source` at -O2. The extension of `name` chooses the language.
inline std::string compile(const std::string& source, std::vector<const char*> flags = {},
                           const char* name = "test.c") {
  flags.insert(flags.begin(), {"-O2", "-idirafter", OSMIA_MULTIARCH_HEADERS});
  flags.push_back(nullptr);
  const osmia_request request{.size = sizeof request,
                              .arguments = flags.data(),
                              .source = source.data(),
                              .source_size = source.size(),
                              .source_name = name};
  const std::unique_ptr<const osmia_result, void (*)(const osmia_result*)> result(
      osmia_compile(&request), osmia_free);
  if (result->status != OSMIA_OK) throw Fault(result->messages);
  return {result->output, result->output_size};
}

}  // namespace osmia::harness
