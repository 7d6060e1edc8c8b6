#pragma once

#include <endian.h>

#include <cstdint>
#include <cstring>
#include <string>

namespace osmia {

// Reads and writes integers of 1 to 8 bytes as the target stores them.
struct ByteOrder {
  bool big_endian = false;

  void store(char* at, uint64_t value, unsigned size) const {
    const uint64_t bytes = big_endian ? htobe64(value << (64 - 8 * size)) : htole64(value);
    std::memcpy(at, &bytes, size);
  }

  uint64_t load(const char* at, unsigned size) const {
    uint64_t bytes = 0;
    std::memcpy(&bytes, at, size);
    return big_endian ? be64toh(bytes) >> (64 - 8 * size) : le64toh(bytes);
  }

  void append(std::string& out, uint64_t value, unsigned size) const {
    char bytes[8];
    store(bytes, value, size);
    out.append(bytes, size);
  }
};

}  // namespace osmia
