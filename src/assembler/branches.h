#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/byte_order.h"
#include "support/location.h"
#include "target/target.h"

// Brings the jumps of a large function within reach. All places are bytes from its start.
namespace osmia::assembler {

struct Jump {
  uint32_t offset;
  uint32_t target;
  bool is_from_text = false;  // its opcode must stay as written
};

// Code from one asm statement. It may count on distances, so nothing is put inside it.
struct TextRange {
  uint32_t start;
  uint32_t end;
};

// Where the code of a function has moved to.
class Displacement {
 public:
  void insert(uint32_t before, uint32_t size);
  uint32_t operator()(uint32_t offset) const;

 private:
  std::vector<uint32_t> offsets_;
  std::vector<uint32_t> totals_;
};

// Jumps are kept well short of 16 bits, since the kernel grows the code when it inlines helpers.
constexpr int64_t comfortable_reach = 24'000;

// Writes a distance in slots into the jump at `instruction`. Fails if it does not fit.
bool patch_jump(char* instruction, int64_t distance, ByteOrder order);

// Fills in every jump's distance. A far one becomes `gotol` where that is possible, and otherwise
// goes through islands of jumps that are inserted into `code`. `texts` are in order.
Displacement route_jumps(std::string& code, std::span<const Jump> jumps,
                         std::span<const TextRange> texts, const target::Target& target,
                         Location function);

}  // namespace osmia::assembler
