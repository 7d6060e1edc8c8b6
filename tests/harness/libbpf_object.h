#pragma once

#include <bpf/libbpf.h>
#include <linux/bpf.h>

#include <cstring>
#include <memory>
#include <string>

#include "harness/runner.h"

// What both runners ask of libbpf.
namespace osmia::harness {

struct CloseObject {
  void operator()(bpf_object* object) const { bpf_object__close(object); }
};
using LibbpfObject = std::unique_ptr<bpf_object, CloseObject>;

// `object` must outlive the result.
LibbpfObject open_object(const std::string& object, const std::string& core_target = {});
// The warnings of libbpf, with the verifier's log, since the last call.
std::string take_libbpf_messages();
// Null if there is no such program. An empty name finds the first.
bpf_program* find_program(const LibbpfObject& object, const std::string& name);
__sk_buff make_socket_buffer(const Invocation& invocation);

// libbpf refuses options whose padding is not zero, which an initializer does not ensure.
template <class Options>
void clear_options(Options& options) {
  std::memset(&options, 0, sizeof options);
  options.sz = sizeof options;
}

}  // namespace osmia::harness
