#include "profile/encoding.h"

#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <cstring>
#include <type_traits>

#include "support/bits.h"
#include "support/byte_order.h"
#include "support/format.h"

namespace osmia::profile {
namespace {

constexpr std::string_view table_magic = "OSMIAFLD";
constexpr std::string_view profile_magic = "OSMIAPRF";
// The magic is followed by the version, the size of the payload and its CRC-32.
constexpr std::size_t header_size = 20;
constexpr ByteOrder little_endian{false};
// BTF has the same limit.
constexpr uint64_t max_record_size = UINT32_MAX;

void require(bool holds) {
  if (!holds) throw FormatError("the profile is damaged");
}

// The order of each structure's parts, for reading and for writing.
template <class Archive, class T>
void transfer_parts(Archive& archive, T& x) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Plain, Field>) {
    archive(x.name, x.bit_offset, x.size, x.bit_width, x.member);
  } else if constexpr (std::is_same_v<Plain, Member>) {
    archive(x.declaration, x.size, x.alignment, x.bit_width);
  } else if constexpr (std::is_same_v<Plain, Record>) {
    archive(x.name, x.is_union, x.is_typedef, x.ownership, x.size, x.alignment, x.fields,
            x.members);
  } else if constexpr (std::is_same_v<Plain, Access>) {
    archive(x.record, x.field, x.kind, x.times, x.file, x.line);
  } else if constexpr (std::is_same_v<Plain, Path>) {
    archive(x.parent, x.sites);
  } else if constexpr (std::is_same_v<Plain, Table>) {
    archive(x.files, x.records, x.sites, x.paths, x.counters, x.shard_count, x.per_cpu_map);
  } else {
    archive(x.table, x.counts);
  }
}

// Numbers are LEB128. A string or a list is its length, then its items.
struct Writer {
  std::string bytes;

  void operator()(const auto&... parts) { (write(parts), ...); }

  template <class T>
  void write(const T& x) {
    if constexpr (std::is_scalar_v<T>) {
      auto rest = static_cast<uint64_t>(x);
      for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
      bytes += static_cast<char>(rest);
    } else if constexpr (std::is_same_v<T, std::string>) {
      write(x.size());
      bytes += x;
    } else if constexpr (requires { x.begin(); }) {
      write(x.size());
      for (const auto& item : x) write(item);
    } else {
      transfer_parts(*this, x);
    }
  }
};

struct Reader {
  std::string_view rest;

  void operator()(auto&... parts) { (read(parts), ...); }

  uint64_t number() {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!rest.empty() && shift < 64);
      const auto byte = static_cast<uint8_t>(rest[0]);
      rest.remove_prefix(1);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }

  template <class T>
  void read(T& x) {
    if constexpr (std::is_scalar_v<T>) {
      x = static_cast<T>(number());
    } else if constexpr (std::is_same_v<T, std::string>) {
      const uint64_t size = number();
      require(size <= rest.size());
      x = rest.substr(0, size);
      rest.remove_prefix(size);
    } else if constexpr (requires { x.begin(); }) {
      for (uint64_t count = number(); count > 0; --count) read(x.emplace_back());
    } else {
      transfer_parts(*this, x);
    }
  }
};

uint32_t checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string encode(std::string_view magic, const auto& contents) {
  Writer payload;
  payload(contents);
  std::string bytes(magic);
  little_endian.append(bytes, format_version, 4);
  little_endian.append(bytes, payload.bytes.size(), 4);
  little_endian.append(bytes, checksum(payload.bytes), 4);
  return bytes + payload.bytes;
}

// `bytes` start with the magic. Returns how many were used.
std::size_t decode(std::string_view bytes, auto& contents) {
  require(bytes.size() >= header_size);
  if (const uint64_t version = little_endian.load(&bytes[8], 4); version != format_version) {
    throw FormatError(
        format("the profile has format version {}, and this osmia-fields reads version {}", version,
               format_version));
  }
  const uint64_t size = little_endian.load(&bytes[12], 4);
  Reader payload{bytes.substr(header_size, size)};
  require(payload.rest.size() == size &&
          checksum(payload.rest) == little_endian.load(&bytes[16], 4));
  payload(contents);
  require(payload.rest.empty());
  return header_size + size;
}

void validate(const Record& record) {
  require(record.size <= max_record_size && std::has_single_bit(record.alignment));
  require(record.ownership <= Ownership::foreign);
  for (const Field& field : record.fields) {
    require(field.size <= max_record_size && field.offset() <= record.size &&
            field.end() <= record.size);
    require(record.members.empty() || field.member < record.members.size());
  }
  for (const Member& member : record.members) {
    require(member.size <= max_record_size && std::has_single_bit(member.alignment));
    require(member.bit_width <= 8 * member.size);
  }
}

// Afterwards, every index can be trusted.
void validate(const Table& table) {
  for (const Record& record : table.records) validate(record);
  for (const std::vector<Access>& site : table.sites) {
    for (const Access& access : site) {
      require(access.record < table.records.size() && access.file < table.files.size());
      require(access.field < table.records[access.record].fields.size());
      require(access.kind <= AccessKind::address);
    }
  }
  for (std::size_t index = 0; index < table.paths.size(); ++index) {
    const Path& path = table.paths[index];
    require(path.parent == Path::none || path.parent < index);
    for (const uint32_t site : path.sites) require(site < table.sites.size());
  }
  for (const uint32_t path : table.counters) require(path < table.paths.size());
}

}  // namespace

uint64_t shard_size(const Table& table) {
  return align_up(counter_offset(table.counters.size()), cache_line);
}

std::string per_cpu_map_name(const Table& table, const std::string& program) {
  Writer contents;
  contents(table, program);
  return format("osmia_{:08x}", checksum(contents.bytes));
}

void add_shards(Unit& unit, std::string_view shards) {
  const uint64_t size = shard_size(unit.table);
  require(shards.size() % size == 0);
  for (; !shards.empty(); shards.remove_prefix(size)) {
    for (std::size_t counter = 0; counter < unit.counts.size(); ++counter) {
      uint64_t count = 0;
      std::memcpy(&count, &shards[counter_offset(counter)], counter_size);
      unit.counts[counter] += count;
    }
  }
}

std::string encode_counters(const Table& table) {
  return std::string(table.shard_count * shard_size(table), '\0') + encode(table_magic, table);
}

Profile decode_counters(std::string_view section) {
  Profile profile;
  for (std::size_t at = 0; (at = section.find(table_magic)) != std::string_view::npos;) {
    Unit& unit = profile.emplace_back();
    const std::size_t table_size = decode(section.substr(at), unit.table);
    validate(unit.table);
    const uint64_t stride = shard_size(unit.table);
    require(unit.table.shard_count <= at / stride);
    unit.counts.resize(unit.table.counters.size());
    const uint64_t size = unit.table.shard_count * stride;
    add_shards(unit, section.substr(at - size, size));
    section.remove_prefix(at + table_size);
  }
  return profile;
}

std::string encode_profile(const Profile& profile) { return encode(profile_magic, profile); }

Profile decode_profile(std::string_view file) {
  if (!file.starts_with(profile_magic)) {
    throw FormatError("not a profile; 'osmia-fields record' makes one");
  }
  Profile profile;
  require(decode(file, profile) == file.size());
  for (const Unit& unit : profile) {
    validate(unit.table);
    require(unit.counts.size() == unit.table.counters.size());
  }
  return profile;
}

}  // namespace osmia::profile
