#include <cerrno>
#include <cstddef>

#include "harness/libbpf_object.h"
#include "harness/machine.h"
#include "harness/runner.h"
#include "support/format.h"

namespace osmia::harness {
namespace {

constexpr std::size_t tracepoint_arguments = 12;
constexpr std::size_t ethernet_header_size = 14;

// An array or a hash map on one processor. Each value is a region of its own.
struct Map {
  const bpf_map* definition;
  std::map<std::string, uint64_t> values;

  bool is_array() const {
    const bpf_map_type type = bpf_map__type(definition);
    return type == BPF_MAP_TYPE_ARRAY || type == BPF_MAP_TYPE_PERCPU_ARRAY;
  }
};

// Plays the kernel's part: contexts, maps and the commonest helpers.
class Interpreter : public Runner {
 public:
  Interpreter(const std::string& object, const target::Target& target)
      : file_(object),
        memory_({target.big_endian}),
        image_(object, memory_),
        machine_(image_, memory_, target, [this](int64_t number, Machine::Arguments arguments) {
          return call_helper(number, arguments);
        }) {
    // libbpf reads only objects of its own byte order.
    if (target.big_endian || image_.first_program().empty()) return;
    object_ = open_object(file_);
    for (bpf_map* map = nullptr; (map = bpf_object__next_map(object_.get(), map));) {
      if (!bpf_map__is_internal(map)) maps_[image_.address_of(bpf_map__name(map))] = {map};
    }
  }

  Result run(const Invocation& invocation) override {
    const std::string& name =
        invocation.function.empty() ? image_.first_program() : invocation.function;
    const uint64_t function = image_.address_of(name);
    const bool is_program = image_.code_at(function).name != ".text";
    try {
      if (!is_program)
        return {machine_.call(function, invocation.arguments), image_.result_bits(name)};
      const uint64_t context = make_context(name, invocation);
      return {machine_.call(function, {&context, 1}), 32};
    } catch (const Fault& fault) {
      throw Fault(format("{}\n  {}", fault.what(), machine_.describe_state()));
    }
  }

  std::string section(const std::string& name) override { return memory_.contents(name); }

 private:
  uint64_t make_context(const std::string& name, const Invocation& invocation) {
    const bpf_program* program = object_ ? find_program(object_, name) : nullptr;
    const bpf_prog_type type = program ? bpf_program__type(program) : BPF_PROG_TYPE_RAW_TRACEPOINT;
    if (type == BPF_PROG_TYPE_RAW_TRACEPOINT || type == BPF_PROG_TYPE_SYSCALL) {
      std::string bytes;
      for (const uint64_t argument : invocation.arguments)
        memory_.order().append(bytes, argument, 8);
      bytes.resize(8 * tracepoint_arguments);
      return memory_.add("the context", bytes, Access::write);
    }

    const std::size_t skipped = type == BPF_PROG_TYPE_SOCKET_FILTER ? ethernet_header_size : 0;
    const std::string packet = invocation.packet.substr(skipped);
    const uint64_t start = memory_.add("the packet", packet, Access::write);
    if (type == BPF_PROG_TYPE_XDP) {
      const uint64_t context =
          memory_.add("the context", std::string(sizeof(xdp_md), '\0'), Access::read);
      machine_.packet = {start, start + packet.size(), context + offsetof(xdp_md, data),
                         context + offsetof(xdp_md, data_end)};
      return context;
    }
    __sk_buff buffer = make_socket_buffer(invocation);
    buffer.len = packet.size();
    buffer.protocol = memory_.order().load(&invocation.packet.at(ethernet_header_size - 1) - 1, 2);
    const uint64_t context = memory_.add(
        "the context", {reinterpret_cast<const char*>(&buffer), sizeof buffer}, Access::write);
    machine_.packet = {start, start + packet.size(), context + offsetof(__sk_buff, data),
                       context + offsetof(__sk_buff, data_end)};
    return context;
  }

  uint64_t call_helper(int64_t number, Machine::Arguments in) {
    switch (number) {
      case BPF_FUNC_map_lookup_elem: return look_up(map_at(in[0]), in[1]);
      case BPF_FUNC_map_update_elem: return update(map_at(in[0]), in[1], in[2], in[3]);
      case BPF_FUNC_map_delete_elem: return remove(map_at(in[0]), in[1]);
      case BPF_FUNC_probe_read:
      case BPF_FUNC_probe_read_kernel: return copy(in[0], in[2], static_cast<uint32_t>(in[1]));
      case BPF_FUNC_probe_read_str:
      case BPF_FUNC_probe_read_kernel_str: return copy_string(in[0], in[2], in[1]);
      case BPF_FUNC_skb_load_bytes:
      case BPF_FUNC_xdp_load_bytes:
        return copy(in[2], machine_.packet.start + static_cast<uint32_t>(in[1]), in[3]);
      case BPF_FUNC_loop: return loop(in[0], in[1], in[2]);
      case BPF_FUNC_ktime_get_ns: return ++clock_;
      case BPF_FUNC_get_prandom_u32: return memory_.garbage() >> 32;
      case BPF_FUNC_get_smp_processor_id:
      case BPF_FUNC_trace_printk:
      case BPF_FUNC_spin_lock:
      case BPF_FUNC_spin_unlock: return 0;
      default: throw Fault(format("the interpreter has no helper {}", number));
    }
  }

  Map& map_at(uint64_t address) {
    const auto found = maps_.find(address);
    if (found == maps_.end()) throw Fault(format("{:#x} is not a map", address));
    return found->second;
  }

  std::string key_at(const Map& map, uint64_t address) {
    return std::string(memory_.read(address, bpf_map__key_size(map.definition)));
  }

  uint64_t add_value(Map& map, uint64_t key) {
    const std::string name = format("a value of {}", bpf_map__name(map.definition));
    const std::string zeros(bpf_map__value_size(map.definition), '\0');
    return map.values[key_at(map, key)] = memory_.add(name, zeros, Access::write);
  }

  uint64_t look_up(Map& map, uint64_t key) {
    const auto found = map.values.find(key_at(map, key));
    if (found != map.values.end()) return found->second;
    const bool exists =
        map.is_array() && memory_.load(key, 4) < bpf_map__max_entries(map.definition);
    return exists ? add_value(map, key) : 0;
  }

  int64_t update(Map& map, uint64_t key, uint64_t from, uint64_t flags) {
    uint64_t value = look_up(map, key);
    const bool is_full =
        map.is_array() || map.values.size() >= bpf_map__max_entries(map.definition);
    if (value && flags == BPF_NOEXIST) return -EEXIST;
    if (!value && flags == BPF_EXIST && !map.is_array()) return -ENOENT;
    if (!value && is_full) return -E2BIG;
    if (!value) value = add_value(map, key);
    memory_.write(value, memory_.read(from, bpf_map__value_size(map.definition)));
    return 0;
  }

  int64_t remove(Map& map, uint64_t key) {
    if (map.is_array()) return -EINVAL;
    return map.values.erase(key_at(map, key)) ? 0 : -ENOENT;
  }

  // A failed read leaves zeros.
  int64_t copy(uint64_t to, uint64_t from, uint32_t size) {
    const bool is_readable = memory_.allows(from, size, Access::read);
    memory_.write(to,
                  is_readable ? std::string(memory_.read(from, size)) : std::string(size, '\0'));
    return is_readable ? 0 : -EFAULT;
  }

  int64_t copy_string(uint64_t to, uint64_t from, uint32_t size) {
    if (size == 0 || !memory_.allows(from, 1, Access::read)) return copy(to, from, size);
    std::string text;
    while (text.size() + 1 < size && memory_.load(from + text.size(), 1) != 0) {
      text += static_cast<char>(memory_.load(from + text.size(), 1));
    }
    memory_.write(to, text + '\0');
    return text.size() + 1;
  }

  int64_t loop(uint32_t count, uint64_t callback, uint64_t context) {
    for (uint32_t index = 0; index < count; ++index) {
      const uint64_t arguments[] = {index, context};
      if (machine_.call(callback, arguments) != 0) return index + 1;
    }
    return count;
  }

  std::string file_;
  Memory memory_;
  Image image_;
  Machine machine_;
  LibbpfObject object_;
  std::map<uint64_t, Map> maps_;
  uint64_t clock_ = 0;
};

}  // namespace

std::unique_ptr<Runner> load_in_interpreter(const std::string& object,
                                            const target::Target& target) {
  return std::make_unique<Interpreter>(object, target);
}

}  // namespace osmia::harness
