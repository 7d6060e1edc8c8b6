#include "syntax/eval/object_image.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "syntax/eval/arithmetic.h"

namespace osmia::syntax {
namespace {

constexpr uint64_t address_size = 8;

// Those that touch the bytes from `begin` to `end`.
std::span<const DataRelocation> overlapping(std::span<const DataRelocation> all, uint64_t begin,
                                            uint64_t end) {
  const auto first = std::partition_point(all.begin(), all.end(), [&](const DataRelocation& each) {
    return each.offset + address_size <= begin;
  });
  const auto last = std::partition_point(
      first, all.end(), [&](const DataRelocation& each) { return each.offset < end; });
  return {first, last};
}

// Calls `visit(byte offset, shift in the byte, mask in the byte, shift in the value)`.
template <class Visit>
void for_each_byte(const Slot& slot, bool is_big_endian, Visit visit) {
  for (uint64_t done = 0; done < slot.bit_count;) {
    const uint64_t position = slot.bit_offset + done;
    const uint64_t count = std::min(8 - position % 8, slot.bit_count - done);
    const unsigned shift = is_big_endian ? 8 - position % 8 - count : position % 8;
    visit(position / 8, shift, ((1U << count) - 1) << shift,
          is_big_endian ? slot.bit_count - done - count : done);
    done += count;
  }
}

uint64_t end_of(const Slot& slot) { return (slot.bit_offset + slot.bit_count + 7) / 8; }

UInt128 bits_of(const Constant& value, const types::Type* type) {
  if (!type->is_floating()) return value.integer;
  if (type->size() == sizeof(double)) return std::bit_cast<uint64_t>(value.floating);
  return std::bit_cast<uint32_t>(static_cast<float>(value.floating));
}

bool is_automatic(const Declaration* symbol) {
  const Variable* variable = symbol ? symbol->as<Variable>() : nullptr;
  return variable && variable->storage != Storage::static_;
}

}  // namespace

bool ObjectImage::reach(uint64_t end) {
  if (end > max_size) is_too_large_ = true;
  if (!is_too_large_ && end > bytes_.size()) bytes_.resize(end);
  return !is_too_large_;
}

void ObjectImage::clear(uint64_t begin, uint64_t end) {
  if (relocations_.empty() || relocations_.back().offset + address_size <= begin) return;
  const auto dead = overlapping(relocations_, begin, end);
  const auto first = relocations_.begin() + (dead.data() - relocations_.data());
  relocations_.erase(first, first + std::ssize(dead));
}

bool ObjectImage::write(const Slot& slot, const Constant& value) {
  const uint64_t offset = slot.bit_offset / 8;
  clear(offset, end_of(slot));
  UInt128 bits = bits_of(value, slot.type);
  if (value.is_address()) {
    if (slot.bit_count != 8 * address_size || slot.bit_offset % 8 || is_automatic(value.symbol)) {
      return false;
    }
    const auto place = std::partition_point(relocations_.begin(), relocations_.end(),
                                            [&](const auto& each) { return each.offset < offset; });
    relocations_.insert(place, {offset, value.symbol, value.string, static_cast<int64_t>(bits)});
    bits = 0;
  } else if (bits == 0 && offset >= bytes_.size()) {
    return true;
  }
  if (!reach(end_of(slot))) return false;
  if (!is_big_endian_ && (slot.bit_offset | slot.bit_count) % 8 == 0) {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(&bytes_[offset], &bits, slot.bit_count / 8);
    return true;
  }
  for_each_byte(
      slot, is_big_endian_, [&](uint64_t at, unsigned shift, unsigned mask, unsigned from) {
        bytes_[at] = static_cast<char>((bytes_[at] & ~mask) | ((bits >> from << shift) & mask));
      });
  return true;
}

bool ObjectImage::copy(uint64_t to, const StaticData& source, uint64_t from, uint64_t size) {
  if (from > source.size || size > source.size - from) return false;
  clear(to, to + size);
  if (to < bytes_.size()) std::fill_n(&bytes_[to], std::min(size, bytes_.size() - to), '\0');
  if (from < source.bytes.size()) {
    const std::string_view bytes = source.bytes.substr(from, size);
    if (!reach(to + bytes.size())) return false;
    std::copy(bytes.begin(), bytes.end(), &bytes_[to]);
  }
  for (const DataRelocation& each : overlapping(source.relocations, from, from + size)) {
    if (each.offset < from || each.offset + address_size > from + size) return false;
    const auto place = std::partition_point(
        relocations_.begin(), relocations_.end(),
        [&](const DataRelocation& other) { return other.offset < to + each.offset - from; });
    relocations_.insert(place, each)->offset += to - from;
  }
  return true;
}

StaticData ObjectImage::view(uint64_t size) const {
  const bool is_zero = relocations_.empty() && bytes_.find_first_not_of('\0') == std::string::npos;
  return {size, is_zero ? std::string_view() : bytes_, relocations_};
}

std::optional<Constant> read(const StaticData& data, const Slot& slot, bool is_big_endian) {
  if (end_of(slot) > data.size) return {};
  const auto addresses = overlapping(data.relocations, slot.bit_offset / 8, end_of(slot));
  if (!addresses.empty()) {
    const DataRelocation& address = addresses.front();
    const bool is_whole =
        8 * address.offset == slot.bit_offset && slot.bit_count == 8 * address_size;
    if (!is_whole || slot.type->is_floating()) return {};
    return Constant{wrap(address.addend, slot.type), 0, address.symbol, address.string};
  }

  UInt128 bits = 0;
  for_each_byte(slot, is_big_endian, [&](uint64_t at, unsigned shift, unsigned mask, unsigned to) {
    if (at < data.bytes.size()) bits |= UInt128{(data.bytes[at] & mask) >> shift} << to;
  });
  if (!slot.type->is_floating()) {
    return Constant{extend(bits, slot.bit_count, slot.type->is_signed())};
  }
  return Constant{.floating = slot.type->size() == sizeof(double)
                                  ? std::bit_cast<double>(static_cast<uint64_t>(bits))
                                  : std::bit_cast<float>(static_cast<uint32_t>(bits))};
}

}  // namespace osmia::syntax
