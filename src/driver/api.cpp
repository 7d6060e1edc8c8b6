// The C API of include/osmia.h.
#include <algorithm>
#include <cstring>
#include <memory>

#include "driver/driver.h"
#include "osmia.h"
#include "support/large_stack.h"

namespace osmia::driver {
namespace {

constexpr osmia_diagnostic out_of_memory_error{OSMIA_SEVERITY_ERROR, "out of memory", "", ""};
constexpr osmia_result out_of_memory{.status = OSMIA_LIMIT,
                                     .output = "",
                                     .messages = "osmia: fatal error: out of memory\n",
                                     .diagnostics = &out_of_memory_error,
                                     .diagnostic_count = 1};

osmia_severity public_severity(Severity severity) {
  switch (severity) {
    case Severity::note: return OSMIA_SEVERITY_NOTE;
    case Severity::remark: return OSMIA_SEVERITY_REMARK;
    case Severity::warning: return OSMIA_SEVERITY_WARNING;
    default: return OSMIA_SEVERITY_ERROR;
  }
}

// Owns what an osmia_result points to.
class Result : public osmia_result {
 public:
  explicit Result(Outcome outcome) : osmia_result(), outcome_(std::move(outcome)) {
    for (const PlacedDiagnostic& each : outcome_.diagnostics) {
      diagnostics_.push_back({public_severity(each.severity), each.message.c_str(),
                              each.option.c_str(), each.file.c_str(), each.line, each.column});
    }
    for (const OutputFile& each : outcome_.files) {
      files_.push_back({each.path.c_str(), each.contents.c_str(), each.contents.size()});
    }
    status = outcome_.has_passed_a_limit ? OSMIA_LIMIT
             : outcome_.has_failed       ? OSMIA_ERROR
                                         : OSMIA_OK;
    output = outcome_.output.c_str();
    output_size = outcome_.output.size();
    messages = outcome_.messages.c_str();
    diagnostics = diagnostics_.data();
    diagnostic_count = diagnostics_.size();
    files = files_.data();
    file_count = files_.size();
  }

 private:
  Outcome outcome_;
  std::vector<osmia_diagnostic> diagnostics_;
  std::vector<osmia_file> files_;
};

Request translate(const osmia_request& given) {
  std::size_t argument_count = 0;
  while (given.arguments && given.arguments[argument_count]) ++argument_count;
  const std::string_view name = !given.source       ? ""
                                : given.source_name ? given.source_name
                                                    : "input.c";

  const auto provide = [&given, name](const std::string& path) -> std::optional<std::string_view> {
    if (given.source && path == name) return std::string_view(given.source, given.source_size);
    std::size_t size = 0;
    const char* text =
        given.read_file ? given.read_file(given.context, path.c_str(), &size) : nullptr;
    if (!text) return std::nullopt;
    return std::string_view(text, size);
  };
  return {.arguments = {given.arguments, argument_count},
          .extra_input = name,
          .provide_file = provide,
          .reads_file_system = (given.flags & OSMIA_NO_FILE_SYSTEM) == 0,
          .is_command = (given.flags & OSMIA_AS_COMMAND) != 0,
          .colour = (given.flags & OSMIA_COLOR) != 0,
          .limits = {given.time_limit_ms, given.memory_limit}};
}

}  // namespace
}  // namespace osmia::driver

const osmia_result* osmia_compile(const osmia_request* request) {
  using namespace osmia::driver;
  osmia_request given{};
  if (request) std::memcpy(&given, request, std::min(request->size, sizeof given));
  try {
    Outcome outcome;
    osmia::run_on_large_stack([&] { outcome = run(translate(given)); });
    return new Result(std::move(outcome));
  } catch (const std::bad_alloc&) {
    return &out_of_memory;
  }
}

void osmia_free(const osmia_result* result) {
  using namespace osmia::driver;
  if (result != &out_of_memory) delete static_cast<const Result*>(result);
}

const char* osmia_version() { return OSMIA_VERSION; }
