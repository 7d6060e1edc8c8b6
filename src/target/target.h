#pragma once

#include <cstdint>

namespace osmia::target {

enum class Cpu : uint8_t { v1 = 1, v2, v3, v4 };

// The machine that code is compiled for.
struct Target {
  Cpu cpu = Cpu::v3;
  bool big_endian = false;
  // Bytes of stack for a whole call chain.
  uint32_t stack_limit = 512;
  // The kernel takes surplus arguments through r11 and small records back in r0 and r2.
  bool has_extended_calls = false;

  static constexpr unsigned argument_registers = 5;
  static constexpr unsigned max_call_depth = 8;

  bool has_less_than_jumps() const { return cpu >= Cpu::v2; }
  bool has_alu32() const { return cpu >= Cpu::v3; }
  bool has_jump32() const { return cpu >= Cpu::v3; }
  bool has_fetching_atomics() const { return cpu >= Cpu::v3; }
  bool has_sign_extension() const { return cpu >= Cpu::v4; }
  bool has_byte_swap() const { return cpu >= Cpu::v4; }
  bool has_signed_division() const { return cpu >= Cpu::v4; }
  bool has_long_jumps() const { return cpu >= Cpu::v4; }
  bool has_immediate_stores() const { return cpu >= Cpu::v4; }
  bool has_acquire_release() const { return cpu >= Cpu::v4; }
};

}  // namespace osmia::target
