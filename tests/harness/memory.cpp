#include "harness/memory.h"

#include "harness/runner.h"
#include "support/format.h"

namespace osmia::harness {

uint64_t Memory::add(std::string name, std::string contents, Access access) {
  if (contents.size() >= origin) throw Fault(name + " is too large");
  regions_.push_back({std::move(name), std::move(contents), access});
  return (regions_.size() - 1) << 32 | origin;
}

void Memory::recycle(uint64_t address, Access access) {
  Region& region = regions_.at(region_of(address));
  region.access = access;
  for (std::size_t at = 0; at + 8 <= region.bytes.size(); at += 8) {
    order_.store(&region.bytes[at], garbage(), 8);
  }
}

uint64_t Memory::garbage() {
  noise_ = noise_ * 6364136223846793005 + 1442695040888963407;
  return noise_ ^ noise_ >> 29;
}

bool Memory::allows(uint64_t address, uint64_t size, Access access) const {
  if (region_of(address) >= regions_.size()) return false;
  const Region& region = regions_[region_of(address)];
  const uint64_t offset = offset_of(address);
  return offset <= region.bytes.size() && size <= region.bytes.size() - offset &&
         access <= region.access;
}

char* Memory::at(uint64_t address, uint64_t size, Access access) {
  const uint64_t index = region_of(address);
  if (allows(address, size, access)) return &regions_[index].bytes[offset_of(address)];
  std::string place = format("{:#x}", address);
  if (index > 0 && index < regions_.size()) {
    place = format("offset {} of {} ({} bytes)", static_cast<int64_t>(offset_of(address)),
                   regions_[index].name, regions_[index].bytes.size());
  }
  throw Fault(
      format("invalid {}-byte {} at {}", size, access == Access::write ? "write" : "read", place));
}

const std::string& Memory::contents(const std::string& region_name) const {
  for (const Region& region : regions_) {
    if (region.name == region_name) return region.bytes;
  }
  throw Fault("no section '" + region_name + "'");
}

void Memory::write(uint64_t address, std::string_view bytes) {
  std::memmove(at(address, bytes.size(), Access::write), bytes.data(), bytes.size());
}

}  // namespace osmia::harness
