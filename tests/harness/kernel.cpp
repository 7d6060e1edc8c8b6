#include <bpf/bpf.h>

#include <cstring>

#include "harness/libbpf_object.h"
#include "harness/runner.h"
#include "support/bits.h"

namespace osmia::harness {
namespace {

constexpr std::size_t tracepoint_arguments = 12;
constexpr std::size_t shown_log_bytes = 6000;

class KernelRunner : public Runner {
 public:
  KernelRunner(const std::string& object, const std::string& core_target)
      : image_(object), object_(open_object(image_, core_target)) {
    if (bpf_object__load(object_.get()) == 0) return;
    const std::string log = take_libbpf_messages();
    throw Fault("the object does not load:\n" +
                log.substr(log.size() - std::min(log.size(), shown_log_bytes)));
  }

  Result run(const Invocation& invocation) override {
    const bpf_program* program = find_program(object_, invocation.function);
    if (!program) throw Fault("no program '" + invocation.function + "'");

    bpf_test_run_opts options;
    clear_options(options);
    options.repeat = static_cast<int>(invocation.repeat);
    std::vector<uint64_t> arguments = invocation.arguments;
    arguments.resize(tracepoint_arguments);
    const __sk_buff buffer = make_socket_buffer(invocation);
    const bpf_prog_type type = bpf_program__type(program);
    if (type == BPF_PROG_TYPE_RAW_TRACEPOINT || type == BPF_PROG_TYPE_SYSCALL) {
      options.ctx_in = arguments.data();
      options.ctx_size_in = arguments.size() * sizeof arguments[0];
    } else {
      options.data_in = invocation.packet.data();
      options.data_size_in = invocation.packet.size();
      options.ctx_in = type == BPF_PROG_TYPE_XDP ? nullptr : &buffer;
      options.ctx_size_in = options.ctx_in ? sizeof buffer : 0;
    }
    if (const int error = bpf_prog_test_run_opts(bpf_program__fd(program), &options)) {
      throw Fault(std::string("BPF_PROG_TEST_RUN failed: ") + std::strerror(-error));
    }
    return {options.retval, 32, options.duration};
  }

  std::string section(const std::string& name) override {
    const bpf_map* map = bpf_object__find_map_by_name(object_.get(), name.c_str());
    if (!map) throw Fault("no section '" + name + "'");
    const bool is_per_cpu = bpf_map__type(map) == BPF_MAP_TYPE_PERCPU_ARRAY;
    const std::size_t size = bpf_map__value_size(map);
    std::string contents(is_per_cpu ? align_up(size, 8) * libbpf_num_possible_cpus() : size, '\0');
    const uint32_t key = 0;
    if (bpf_map_lookup_elem(bpf_map__fd(map), &key, contents.data()) != 0) {
      throw Fault("cannot read section '" + name + "'");
    }
    return contents;
  }

  LoadCost cost(const std::string& name) override {
    const bpf_program* program = find_program(object_, name);
    bpf_prog_info info{};
    uint32_t size = sizeof info;
    if (!program || bpf_obj_get_info_by_fd(bpf_program__fd(program), &info, &size) != 0) {
      throw Fault("no program '" + name + "'");
    }
    return {bpf_program__insn_cnt(program), info.verified_insns};
  }

 private:
  std::string image_;
  LibbpfObject object_;
};

}  // namespace

bool can_load_in_kernel() { return libbpf_probe_bpf_prog_type(BPF_PROG_TYPE_XDP, nullptr) == 1; }

std::unique_ptr<Runner> load_in_kernel(const std::string& object, const std::string& core_target) {
  return std::make_unique<KernelRunner>(object, core_target);
}

}  // namespace osmia::harness
