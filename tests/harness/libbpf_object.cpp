#include "harness/libbpf_object.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace osmia::harness {
namespace {

// libbpf's callback has no context.
thread_local std::string messages;

int collect_message(libbpf_print_level level, const char* format, va_list arguments) {
  char* text = nullptr;
  if (level != LIBBPF_WARN || vasprintf(&text, format, arguments) < 0) return 0;
  messages += text;
  std::free(text);
  return 0;
}

}  // namespace

LibbpfObject open_object(const std::string& object, const std::string& core_target) {
  libbpf_set_print(collect_message);
  messages.clear();
  bpf_object_open_opts options;
  clear_options(options);
  options.object_name = "test";
  if (!core_target.empty()) options.btf_custom_path = core_target.c_str();
  LibbpfObject opened(bpf_object__open_mem(object.data(), object.size(), &options));
  if (!opened) throw Fault("libbpf cannot open the object:\n" + take_libbpf_messages());
  return opened;
}

std::string take_libbpf_messages() { return std::exchange(messages, {}); }

bpf_program* find_program(const LibbpfObject& object, const std::string& name) {
  return name.empty() ? bpf_object__next_program(object.get(), nullptr)
                      : bpf_object__find_program_by_name(object.get(), name.c_str());
}

__sk_buff make_socket_buffer(const Invocation& invocation) {
  __sk_buff buffer{};
  for (const auto& [field, value] : invocation.socket_buffer) {
    if (field == "mark") {
      buffer.mark = value;
    } else if (field == "priority") {
      buffer.priority = value;
    } else if (field.size() == 3 && field >= "cb0" && field <= "cb4") {
      buffer.cb[field[2] - '0'] = value;
    } else {
      throw Fault("unknown input '" + field + "'");
    }
  }
  return buffer;
}

}  // namespace osmia::harness
