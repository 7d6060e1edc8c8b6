#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "harness/image.h"
#include "harness/memory.h"
#include "target/target.h"

namespace osmia::harness {

// Executes instructions. Whatever the calling convention leaves undefined holds garbage.
class Machine {
 public:
  using Arguments = std::span<const uint64_t>;
  using Helper = std::function<uint64_t(int64_t number, Arguments)>;

  // What the kernel rewrites: some 32-bit fields of the context yield whole pointers.
  struct Packet {
    uint64_t start = 0;
    uint64_t end = 0;
    uint64_t start_field = 0;
    uint64_t end_field = 0;
  };

  Machine(const Image& image, Memory& memory, const target::Target& target, Helper helper)
      : image_(image), memory_(memory), target_(target), helper_(std::move(helper)) {}

  // A helper may call this again, for a callback.
  uint64_t call(uint64_t function, Arguments arguments);
  // The place and the registers, for a report of a fault.
  std::string describe_state() const;

  Packet packet;
  // Stands in for the functions that the object does not define.
  std::function<uint64_t(const std::string& name, Arguments)> library;
  uint64_t max_steps = 50'000'000;

 private:
  struct Frame {
    uint64_t return_address;
    std::array<uint64_t, 5> saved;  // r6 to r10
  };

  uint64_t& reg(isa::Reg which) { return registers_.at(static_cast<int>(which)); }
  void set(isa::Reg which, uint64_t value);
  void poison(int first, int last);
  void check_section(const Code& code);
  void jump_to(uint64_t address);
  void call_function(uint64_t function);
  void enter(uint64_t function);
  void leave();
  void step();
  uint64_t calculate(const isa::Instruction& instruction, uint64_t a, uint64_t b) const;
  void branch(const isa::Instruction& instruction, uint64_t a, uint64_t b);
  uint64_t address(isa::Reg base, int16_t offset, unsigned size);
  void access(const isa::Instruction& instruction);
  void load_from_packet(uint64_t offset, unsigned size);
  void run_atomic(const isa::Instruction& instruction, unsigned size);

  const Image& image_;
  Memory& memory_;
  const target::Target target_;
  Helper helper_;
  std::array<uint64_t, 11> registers_{};
  uint64_t next_ = 0;  // the address of the next instruction
  uint64_t current_ = 0;
  const Code* code_ = nullptr;
  uint64_t steps_ = 0;
  std::vector<Frame> frames_;
  std::vector<uint64_t> stacks_;  // a region for each depth that was reached
  std::vector<const Code*> checked_;
};

}  // namespace osmia::harness
