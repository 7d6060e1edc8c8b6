#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/byte_order.h"

namespace osmia::harness {

enum class Access : uint8_t { none, read, write };

// The interpreted program's address space: separate regions, each checked for bounds. An address
// has a region's number in its upper half and bit 31 set, so that one which was cut to 32 bits
// never works by accident.
class Memory {
 public:
  explicit Memory(ByteOrder order) : order_(order) {}

  static uint64_t region_of(uint64_t address) { return address >> 32; }
  static uint64_t offset_of(uint64_t address) { return (address & UINT32_MAX) - origin; }

  uint64_t add(std::string name, std::string contents, Access access);
  // Fills a region with garbage, and sets what may be done with it.
  void recycle(uint64_t address, Access access);
  // What is in registers and memory that nothing has set: irregular, but the same on every run.
  uint64_t garbage();

  bool allows(uint64_t address, uint64_t size, Access access) const;
  char* at(uint64_t address, uint64_t size, Access access);
  std::string_view read(uint64_t address, uint64_t size) {
    return {at(address, size, Access::read), size};
  }
  void write(uint64_t address, std::string_view bytes);
  uint64_t load(uint64_t address, unsigned size) {
    return order_.load(at(address, size, Access::read), size);
  }
  void store(uint64_t address, unsigned size, uint64_t value) {
    order_.store(at(address, size, Access::write), value, size);
  }
  const std::string& contents(const std::string& region_name) const;
  ByteOrder order() const { return order_; }

 private:
  static constexpr uint64_t origin = uint64_t{1} << 31;

  struct Region {
    std::string name;
    std::string bytes;
    Access access = Access::none;
  };

  ByteOrder order_;
  std::vector<Region> regions_{{"no region"}};
  uint64_t noise_ = 0x9e3779b97f4a7c15;
};

}  // namespace osmia::harness
