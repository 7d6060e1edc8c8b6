#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "isa/instruction.h"

namespace osmia::codegen {

using isa::Reg;

constexpr Reg no_register{15};
constexpr unsigned register_count = 10;  // those that can be allocated

class RegisterSet {
 public:
  struct Iterator {
    unsigned bits;
    Reg operator*() const { return static_cast<Reg>(std::countr_zero(bits)); }
    void operator++() { bits &= bits - 1; }
    bool operator==(const Iterator&) const = default;
  };

  constexpr RegisterSet() = default;
  // Empty for a register that cannot be allocated.
  constexpr RegisterSet(Reg reg) : bits_((1U << static_cast<unsigned>(reg)) & all_bits) {}
  static constexpr RegisterSet from_bits(unsigned bits) {
    RegisterSet set;
    set.bits_ = bits & all_bits;
    return set;
  }

  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr bool contains(Reg reg) const { return (bits_ >> static_cast<unsigned>(reg) & 1) != 0; }
  constexpr bool has_several() const { return (bits_ & (bits_ - 1)) != 0; }
  constexpr unsigned size() const { return std::popcount(bits_); }
  constexpr Reg first() const { return bits_ ? Reg(std::countr_zero(bits_)) : no_register; }
  // `wanted` if it is a member, else the first.
  constexpr Reg first_or(Reg wanted) const { return contains(wanted) ? wanted : first(); }
  Iterator begin() const { return {bits_}; }
  Iterator end() const { return {0}; }

  constexpr RegisterSet operator~() const { return from_bits(~bits_); }
  constexpr RegisterSet operator|(RegisterSet other) const { return raw(bits_ | other.bits_); }
  constexpr RegisterSet operator&(RegisterSet other) const { return raw(bits_ & other.bits_); }
  constexpr RegisterSet operator-(RegisterSet other) const { return raw(bits_ & ~other.bits_); }
  constexpr RegisterSet& operator|=(RegisterSet other) { return *this = *this | other; }
  constexpr RegisterSet& operator&=(RegisterSet other) { return *this = *this & other; }
  constexpr RegisterSet& operator-=(RegisterSet other) { return *this = *this - other; }
  constexpr bool operator==(const RegisterSet&) const = default;

 private:
  static constexpr unsigned all_bits = (1U << register_count) - 1;
  static constexpr RegisterSet raw(unsigned bits) {
    RegisterSet set;
    set.bits_ = bits;
    return set;
  }

  uint16_t bits_ = 0;
};

constexpr RegisterSet all_registers = ~RegisterSet();
constexpr RegisterSet call_clobbered = RegisterSet::from_bits(0b111111);
constexpr RegisterSet call_preserved = ~call_clobbered;

constexpr Reg argument_register(unsigned index) { return static_cast<Reg>(index + 1); }

// The register to take when nothing speaks for another. r0 stays free for a result, and the JIT
// saves r6 to r9 only in functions that use them.
constexpr Reg cheapest(RegisterSet candidates) {
  const RegisterSet arguments = (candidates & call_clobbered) - Reg::r0;
  return arguments ? arguments.first() : candidates.first();
}

template <class T>
struct PerRegister {
  std::array<T, register_count> items{};

  T& operator[](Reg reg) { return items[static_cast<unsigned>(reg)]; }
  const T& operator[](Reg reg) const { return items[static_cast<unsigned>(reg)]; }

  RegisterSet find(const T& item) const {
    unsigned bits = 0;
    for (unsigned i = 0; i < register_count; ++i) bits |= unsigned{items[i] == item} << i;
    return RegisterSet::from_bits(bits);
  }
};

}  // namespace osmia::codegen
