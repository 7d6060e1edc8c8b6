// A libFuzzer target for every reader behind the C API. OSMIA_FUZZ holds the options that choose
// one.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "driver/arguments.h"
#include "osmia.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, std::size_t size) {
  const char* options = std::getenv("OSMIA_FUZZ");
  const std::vector<std::string> words = osmia::driver::split_response_file(options ? options : "");
  std::vector<const char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);

  const osmia_request request{.size = sizeof request,
                              .arguments = arguments.data(),
                              .source = size != 0 ? reinterpret_cast<const char*>(data) : "",
                              .source_size = size,
                              .flags = OSMIA_NO_FILE_SYSTEM,
                              .time_limit_ms = 2000};
  const osmia_result* result = osmia_compile(&request);
  for (std::size_t index = 0; index < result->diagnostic_count; ++index) {
    if (std::string_view(result->diagnostics[index].message)
            .starts_with("internal compiler error")) {
      std::fputs(result->messages, stderr);
      std::abort();
    }
  }
  osmia_free(result);
  return 0;
}
